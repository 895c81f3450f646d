import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { decimal } from '../format.ts';
import type { Plot } from './draw-chart.ts';
import { Table } from './layout.tsx';

const darkScheme = matchMedia('(prefers-color-scheme: dark)');

export function DailyChart({ plot }: { plot: Plot }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    let chart: { destroy(): void } | undefined;
    const gone = new AbortController();
    const draw = async (): Promise<void> => {
      // The chart library is larger than the rest of the page, and only this view needs it.
      const { drawChart } = await import('./draw-chart.ts');
      if (gone.signal.aborted || !canvas.current) return;
      chart?.destroy();
      chart = drawChart(canvas.current, plot);
    };
    draw();
    darkScheme.addEventListener('change', draw, { signal: gone.signal });
    return () => {
      gone.abort();
      chart?.destroy();
    };
  }, [JSON.stringify(plot)]);
  const { kind, days, series } = plot;
  const labels = series.map(({ label }) => label);
  return (
    <>
      <div class="chart">
        <canvas ref={canvas} role="img" aria-label={`By day: ${labels.join(', ')}`} />
      </div>
      <details class="figures">
        <summary>As a table</summary>
        <Table columns={['Day', ...labels]}>
          {days.map((day, index) => (
            <tr key={index}>
              <td>{day}</td>
              {series.map(({ label, values }) => (
                <td key={label}>{kind === 'counts' ? values[index] : decimal(values[index])}</td>
              ))}
            </tr>
          ))}
        </Table>
      </details>
    </>
  );
}
