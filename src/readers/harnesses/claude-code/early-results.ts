import type { Instant } from '../../../model/time.ts';
import type { ToolResult } from '../../trajectories/harness.ts';

/** A quick tool's result can be logged before its call: about one in a hundred is. */
export interface EarlyResult extends Pick<ToolResult, 'id' | 'ok' | 'handle'> {
  at: Instant | undefined;
}

const MAX_EARLY_RESULTS = 50;

/** The stored state may hold no text, so a result whose call comes in a later read keeps only its status. */
const wholeResults = new WeakMap<EarlyResult, ToolResult>();

export function holdResult(held: EarlyResult[], at: Instant | undefined, result: ToolResult): void {
  const early = { id: result.id, ok: result.ok, handle: result.handle, at };
  wholeResults.set(early, result);
  if (held.push(early) > MAX_EARLY_RESULTS) held.shift();
}

export function takeResult(held: EarlyResult[], call: string | undefined): (EarlyResult & ToolResult) | undefined {
  const index = held.findIndex(({ id }) => id === call);
  const [early] = index < 0 ? [] : held.splice(index, 1);
  return early && { ...early, output: '', ...wholeResults.get(early) };
}
