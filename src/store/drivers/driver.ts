/** `arrays` gives each row as a list of values, `objects` by column name. */
export type Run = (statement: string, parameters: unknown[], rows: 'arrays' | 'objects') => Promise<unknown[]>;

/** All that differs between the embedded store and a server. */
export interface Driver {
  run: Run;
  /** For the API's queries, under a time limit where the engine can keep one. */
  runLimited: Run;
  transaction<T>(work: (run: Run) => Promise<T>): Promise<T>;
  /** Waits until no other process is doing the work of this name. */
  exclusively<T>(name: string, work: () => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

const JSON_OID = 114;
const JSONB_OID = 3802;

/** drizzle has already turned these parameters into JSON text. */
export const JSON_TYPES = [JSON_OID, JSONB_OID];

/** Compiling a plan costs more than any of our statements saves by it. */
export const SESSION_SETTINGS = { jit: 'off', random_page_cost: '1.1', work_mem: '32MB' };
