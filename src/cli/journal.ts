import { closeSync, existsSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { waitForLock } from 'fs-native-extensions';
import writeAtomically from 'write-file-atomic';
import { causeOf, UserError } from '../model/errors.ts';
import { prepareDataDir } from '../store/ownership.ts';

/** As one character a byte, so that whatever else the journal holds is written back as it was. */
const bytesOf = (text: string): string => Buffer.from(text).toString('latin1');

/** Both count only at the start of a line: a commit's subject may quote them. */
const HEADING = bytesOf('\n# Session report — ');
const ANY_MARK = '\n<!-- end of report';

/** A card runs from its heading to the mark that names its session. */
function withCard(journal: string, card: string): string {
  const newline = journal.includes('\r\n') ? '\r\n' : '\n';
  const text = card.trimEnd().replaceAll('\n', newline);
  const mark = text.slice(text.lastIndexOf('\n') + 1);
  const end = journal.lastIndexOf(mark);
  const start = end < 0 ? -1 : `\n${journal}`.lastIndexOf(HEADING, end);
  // Without its own heading before the mark, what lies between is not known to be the card's.
  const whole =
    start >= 0 &&
    journal.startsWith(text.slice(0, text.indexOf(newline)), start) &&
    !journal.slice(start, end).includes(ANY_MARK);
  if (whole) return journal.slice(0, start) + text + journal.slice(end + mark.length);
  const gap =
    !journal || journal.endsWith(newline + newline) ? '' : journal.endsWith('\n') ? newline : newline + newline;
  return journal + gap + text + newline;
}

/** Adds a card to a journal, or replaces the session's earlier one. Commands that share a journal take turns. */
export async function putCard(dataDir: string, given: string, card: string): Promise<void> {
  prepareDataDir(dataDir);
  const lock = openSync(join(dataDir, 'journal.lock'), 'a+', 0o600);
  try {
    await waitForLock(lock);
    mkdirSync(dirname(given), { recursive: true });
    const journal = existsSync(given) ? readFileSync(given, 'latin1') : '';
    if (journal.includes('\0')) throw new UserError('it is not UTF-8 text. Save it as UTF-8');
    await writeAtomically(given, Buffer.from(withCard(journal, bytesOf(card)), 'latin1'));
  } catch (error) {
    throw new UserError(`Cannot add the card to ${given}: ${causeOf(error)}. It was left as it was.`);
  } finally {
    closeSync(lock);
  }
}
