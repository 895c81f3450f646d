import { redact } from '../../privacy/redact.ts';
import { optionsOf } from './options.ts';
import { type Invocation, isKnown } from './script.ts';

/** How git prints the URL of `origin`. */
const FORMS = {
  listing: /^origin\t(\S+) \(fetch\)/m,
  bare: /^((?:\w+@|\w+:\/\/)\S+)$/m,
  transfer: /^(?:To|From) (\S+:\S+)$/m,
};

/** A command whose output may show a remote. Without a form, it is one other than `origin`, or in an unknown folder. */
export interface RemoteQuery {
  form?: keyof typeof FORMS;
  cwd?: string;
}

/** False only for a script in which `remoteQuery` would find nothing. */
export const mayShowRemote = (script: string): boolean =>
  script.includes('git') && /\b(?:remote|push|pull|fetch)\b/.test(script);

function formOf({ program, args }: Invocation): RemoteQuery | undefined {
  if (program === 'config') return args.at(-1) === 'remote.origin.url' ? { form: 'bare' } : undefined;
  if (!['remote', 'push', 'pull', 'fetch'].includes(program)) return undefined;
  const options = optionsOf(args);
  const [first, second] = options.operands;
  if (program !== 'remote') return (first ?? 'origin') === 'origin' && !options.has('all') ? { form: 'transfer' } : {};
  return !first ? { form: 'listing' } : first === 'get-url' && second === 'origin' ? { form: 'bare' } : {};
}

/** `git` is the invocation's subcommand. */
export function remoteQuery({ args }: Invocation, git: Invocation): RemoteQuery | undefined {
  const query = formOf(git);
  return query && (args.every(isKnown) ? { ...query, cwd: git.cwd && redact(git.cwd) } : {});
}

/** The URL of a folder's `origin`, if the output can show no other remote. */
export function shownRemote(queries: RemoteQuery[], folder: string | undefined, output: string): string | undefined {
  if (!folder || queries.some(({ form, cwd }) => !form || cwd !== folder)) return undefined;
  return queries.map(({ form }) => form && FORMS[form].exec(output)?.[1]).find(Boolean);
}
