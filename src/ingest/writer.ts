import type { Batch } from '../model/batch.ts';
import { RefusedBatch, type Sink } from './sink.ts';

/** Deliveries that may wait while one transaction runs. They go into the next together. */
const MAX_WAITING = 4;

/** Applies batches in order while reading goes on, and holds the readers back when the store is the slower. */
export class Writer {
  private waiting: Batch[][] = [];
  private applying: Promise<void> | undefined;
  private failure: { error: unknown } | undefined;

  constructor(
    private readonly sink: Sink,
    private readonly onRefusal: (batch: Batch, cause: string) => void,
  ) {}

  async add(batches: Batch[]): Promise<void> {
    if (batches.length) this.waiting.push(batches);
    this.advance();
    while (this.applying && this.waiting.length >= MAX_WAITING) await this.applying;
    this.rethrow();
  }

  async flush(): Promise<void> {
    while (this.applying) await this.applying;
    this.rethrow();
  }

  private rethrow(): void {
    if (this.failure) throw this.failure.error;
  }

  private advance(): void {
    if (this.applying || this.failure || !this.waiting.length) return;
    this.applying = this.apply(this.waiting.splice(0, MAX_WAITING).flat())
      .catch((error) => {
        this.failure = { error };
      })
      .finally(() => {
        this.applying = undefined;
        this.advance();
      });
  }

  /** One bad batch must not take the others with it. */
  private async apply(batches: Batch[]): Promise<void> {
    try {
      await this.sink.apply(batches);
    } catch (error) {
      if (!(error instanceof RefusedBatch)) throw error;
      if (batches.length > 1) for (const batch of batches) await this.apply([batch]);
      else if (batches[0]) this.onRefusal(batches[0], error.message);
    }
  }
}
