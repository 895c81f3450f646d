import { DOCUMENT_HARNESSES } from '../harnesses/index.ts';
import { stampOf } from '../position.ts';

export const mayHoldTrajectories = (name: string): boolean => /\.(?:jsonl?|db)$/.test(name);

/** Takes in the files that a database or a message keeps beside it. */
export function trajectoryStamp(path: string): string {
  const companions = path.endsWith('.jsonl')
    ? []
    : DOCUMENT_HARNESSES.flatMap((harness) => harness.companions?.(path) ?? []);
  return stampOf(path, ...companions);
}
