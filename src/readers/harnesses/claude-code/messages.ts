import type { MessageKind } from '../../../model/events.ts';
import { isString, jsonOf, objectOf, stringOf, textOf } from '../../json.ts';
import type { JsonObject } from '../../trajectories/harness.ts';

const INJECTED =
  /^\s*(?:<(?:local-command-\w+|bash-std\w+|system-reminder|task-notification|ide_\w+|[\w-]+-hook)>|\[Request interrupted|Caveat: The messages below)/;
/** A command that the harness runs itself starts with its name. One that prompts the model starts with its message. */
const LOCAL_COMMAND = /^\s*<command-name>/;
const SLASH_COMMAND = /^\s*<command-message>/;

const tagged = (text: string, tag: string): string => text.split(`<${tag}>`, 2)[1]?.split(`</${tag}>`, 1)[0] ?? '';

/** Tells what the user typed from what the harness sent in the user's name. */
export function userMessage(entry: JsonObject, text: string): [MessageKind, string] {
  const flagged = entry.isMeta === true || entry.isCompactSummary === true;
  if (flagged || INJECTED.test(text) || LOCAL_COMMAND.test(text)) return ['context', text];
  const command = SLASH_COMMAND.test(text) && tagged(text, 'command-name');
  return ['prompt', command ? `${command} ${tagged(text, 'command-args')}`.trim() : text];
}

const TEXT_FIELDS = ['content', 'prompt', 'snippet', 'addedBlocks', 'addedLines', 'stdout', 'stderr'];
const STRUCTURED_FIELDS = ['content', 'files', 'skills', 'memories', 'blockingError', 'planContent', 'condition'];

const hasContent = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));

function attachmentText(attachment: JsonObject): string {
  const inner = objectOf(attachment.content);
  // An attached file is nested, and has no text if it is an image or a PDF.
  if ('file' in inner) return textOf(objectOf(inner.file).content);
  const text = [inner.content, ...TEXT_FIELDS.map((field) => attachment[field])].map(textOf).find(Boolean);
  if (text || attachment.type === 'queued_command') return text ?? '';
  const structured = STRUCTURED_FIELDS.map((field) => attachment[field]).find(hasContent) ?? '';
  return isString(structured) ? structured : jsonOf(structured);
}

/** What the user types while the agent works reaches it as an attachment. */
export function attachedMessage(attachment: JsonObject): [MessageKind, string] {
  const text = attachmentText(attachment);
  if (attachment.type === 'queued_command') return userMessage(attachment, text);
  const source = stringOf(attachment.filename ?? attachment.path);
  return ['context', source && text ? `${source}\n${text}` : text];
}
