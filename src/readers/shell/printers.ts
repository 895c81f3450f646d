import { resolvePath } from '../../model/paths.ts';
import { budgetFor, invocationsOf, isKnown } from './script.ts';

const PRINTERS = ['bat', 'cat', 'head', 'nl', 'sed', 'tail'];
const PRINTER = new RegExp(String.raw`\b(?:${PRINTERS.join('|')}) +[^<>\s]`);

/** The files whose text a script may print. An argument that is no file, such as `1,80p`, does no harm. */
export function filesPrinted(script: string, cwd: string | undefined): string[] {
  if (!PRINTER.test(script)) return [];
  return invocationsOf(script, cwd, budgetFor(script))
    .filter(({ program, writes }) => PRINTERS.includes(program) && !writes.length)
    .flatMap(({ args, cwd }) =>
      args.filter((arg) => isKnown(arg) && arg[0] !== '-').map((arg) => resolvePath(cwd, arg)),
    );
}
