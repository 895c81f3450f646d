/** A call of the latest assistant message that has had no result. */
export interface PendingCall {
  id: string;
  tool: string;
  nativeId?: string;
}

/** How the results of the main tools begin. Nothing else marks a system message as a result. */
const OPENINGS = new Map([
  [
    'shell',
    /^(?:Ran (?:\w+ )?command|Command (?:timed out|interrupted|denied)|Shellcheck found critical|Started background)/,
  ],
  ['save', /^(?:Saved to |Save aborted)/],
  ['append', /^(?:Appended to |Append aborted)/],
  ['patch', /^Patch (?:successfully|applied|failed|aborted)/],
]);

const FAILURE =
  /^(?:Error\b|Failed\b|Aborted|Declined|Interrupted|Cannot |Invalid |No (?:path|content|patch) provided|(?:Save|Append|Patch|Operation) (?:aborted|failed|cancelled)|Command (?:timed out|interrupted|denied)|Shellcheck found critical|Tool '[^\n]*' is not available)/;
const NOTICE = /^\s*(?:<(?:system|budget)[\w:]*>|Shellcheck found potential|# Relevant Lessons|Warning\b|⚠)/;

/** Where among the pending calls is the one that a system message answers, or -1 if it is only context. */
export function answeredCall(pending: PendingCall[], text: string, nativeId: string | undefined): number {
  if (NOTICE.test(text)) return -1;
  const author = [...OPENINGS].find(([, opening]) => opening.test(text))?.[0];
  return pending.findIndex((call, index) => {
    if (nativeId && call.nativeId) {
      // Hooks around a file tool report under its id too.
      const recognised = Boolean(author) || FAILURE.test(text) || call.tool === 'shell' || !OPENINGS.has(call.tool);
      return call.nativeId === nativeId && recognised;
    }
    if (author) return call.tool === author;
    return index === 0 && (FAILURE.test(text) || !OPENINGS.has(call.tool));
  });
}

/** What gptme adds below a command's output. */
const footerOf = (text: string): string => text.slice(text.lastIndexOf('```') + 1);

export const succeeded = (text: string): boolean =>
  !FAILURE.test(text) && !/^(?:Return code: -?[1-9]|Exception during execution)/m.test(footerOf(text));

/** The shell is one process, and the file tools follow its `cd`. */
export const newDirectory = (text: string): string | undefined =>
  /^(?:<\w+>)?Working directory changed to:? ([^<\n]+)/m.exec(footerOf(text))?.[1]?.trim();
