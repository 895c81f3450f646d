import { fileName, portablePath } from '../../model/paths.ts';
import { redact } from '../../privacy/redact.ts';
import { isKnown } from './script.ts';

/** A `cd` in a script. */
export interface FolderChange {
  /** The folder's own name, or empty if only running the script would give it. */
  name: string;
  editsBefore: number;
}

export const folderChange = (target: string, editsBefore: number): FolderChange => ({
  name: isKnown(target) ? redact(fileName(portablePath(target))) : '',
  editsBefore,
});

/** A shell's complaint names the command and the folder. Its other words are in the user's language. */
const COMPLAINT = /(?:: ?(?:cd|pushd):|^(?:cd |Set-Location ?):)(.{1,500})/gm;
const WORD_BREAK = /[\s/\\:'"]/;

/** The first change of folder that the output shows to have failed. */
export function failedChange(changes: FolderChange[], output: string): FolderChange | undefined {
  const complaints = changes.length ? output.match(COMPLAINT)?.join('\n') : undefined;
  const words = complaints ? new Set(complaints.split(WORD_BREAK)) : undefined;
  return words && changes.find(({ name }) => name.split(WORD_BREAK).every((word) => !word || words.has(word)));
}
