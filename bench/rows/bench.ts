import type { Baseline } from '../baseline.ts';
import type { Dataset } from '../datasets.ts';
import type { Api, Installation } from '../installation.ts';
import type { Subjects } from '../subjects.ts';

/** What a row has to work with. */
export interface Bench {
  dataset: Dataset;
  receipts: Installation;
  baseline: Baseline | undefined;
}

export type Ingested = Bench & { subjects: Subjects };
export type Served = Ingested & { api: Api };
