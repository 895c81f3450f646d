import type { Dataset } from './datasets.ts';
import type { StoreKind } from './installation.ts';

export interface Figure {
  work: string;
  result: string;
  /** Given where it should be compared with the same work on the smaller fleets. */
  duration?: number;
}

export const rounded = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });
export const time = (duration: number): string =>
  duration < 1000 ? `${rounded(duration)} ms` : `${rounded(duration / 1000)} s`;
export const megabytes = (bytes: number): string => `${rounded(bytes / 1e6)} MB`;
export const percent = (share: number): string => `${Math.round(share * 100)}%`;

export const againstBaseline = (duration: number, baseline: number | undefined): string =>
  baseline ? `; ${rounded(baseline / duration)} times the speed of gptme-sessions (${time(baseline)})` : '';

/** A Markdown table, printed as it grows. */
export class Report {
  private readonly earlier: (Figure & { dataset: Dataset; store: StoreKind })[] = [];

  constructor() {
    console.log('| Data | Store | Work | Result |\n|---|---|---|---|');
  }

  add(figure: Figure, dataset: Dataset, store: StoreKind): void {
    const { work, result, duration } = figure;
    const growth = this.earlier.map((other) =>
      other.work === work && other.store === store && duration && other.duration && dataset.sessions
        ? `; ${rounded(duration / other.duration)} times that at ${other.dataset.name}`
        : '',
    );
    if (dataset.sessions) this.earlier.push({ ...figure, dataset, store });
    console.log(`| ${dataset.name} | ${store} | ${work} | ${result}${growth.join('')} |`);
  }
}
