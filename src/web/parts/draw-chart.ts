import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from 'chart.js';

Chart.register(BarController, BarElement, LineController, LineElement, PointElement);
Chart.register(CategoryScale, LinearScale, Legend, Tooltip);

export interface Series {
  label: string;
  /** A custom property of the style sheet. */
  colour: string;
  /** Null where it is unknown, which is not 0. */
  values: (number | null)[];
}

export interface Plot {
  /** Counts are stacked bars, and shares are lines from 0 to 1. */
  kind: 'counts' | 'shares';
  days: string[];
  series: Series[];
}

export function drawChart(canvas: HTMLCanvasElement, { kind, days, series }: Plot): Chart {
  const style = getComputedStyle(canvas);
  const stacked = kind === 'counts';
  Chart.defaults.color = style.getPropertyValue('--muted');
  Chart.defaults.font.family = style.fontFamily;
  return new Chart(canvas, {
    type: stacked ? 'bar' : 'line',
    data: {
      labels: days,
      datasets: series.map(({ label, colour, values }) => ({
        label,
        data: values,
        borderColor: style.getPropertyValue(colour),
        backgroundColor: style.getPropertyValue(colour),
        ...(stacked ? { borderRadius: 3, maxBarThickness: 36 } : { borderWidth: 2, pointRadius: 2.5, clip: false }),
      })),
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: 'index', intersect: false },
      plugins: { legend: { position: 'bottom', labels: { usePointStyle: true, boxHeight: 7, boxWidth: 7 } } },
      scales: {
        x: { stacked, offset: true, grid: { display: false }, ticks: { maxRotation: 0, maxTicksLimit: 8 } },
        y: {
          stacked,
          min: 0,
          ...(!stacked && { max: 1 }),
          border: { display: false },
          grid: { color: style.getPropertyValue('--line') },
          ticks: stacked ? { precision: 0, maxTicksLimit: 6 } : { stepSize: 0.2 },
        },
      },
    },
  });
}
