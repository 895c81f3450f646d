import type { Instant } from '../model/time.ts';

/** The time of a story. It moves only when told to, and never backwards. */
export class Clock {
  constructor(private current: Instant) {}

  get now(): Instant {
    return this.current;
  }

  advance(milliseconds: number): void {
    this.advanceTo(this.current + milliseconds);
  }

  advanceTo(at: Instant): void {
    this.current = Math.max(this.current, Math.round(at));
  }
}
