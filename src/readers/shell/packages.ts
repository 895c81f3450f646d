import type { RawEdit } from '../trajectories/harness.ts';
import { optionsOf } from './options.ts';
import type { Invocation } from './script.ts';

interface PackageManager {
  programs: string[];
  verbs: string[];
  manifest: string;
  /** What it writes for a package that is named with its version. */
  line?: (name: string, version: string) => string;
}

const MANAGERS: PackageManager[] = [
  { programs: ['go'], verbs: ['get'], manifest: 'go.mod', line: (name, version) => `${name} ${version}` },
  {
    programs: ['npm', 'pnpm', 'yarn', 'bun'],
    verbs: ['add', 'i', 'install', 'remove', 'uninstall'],
    manifest: 'package.json',
    line: (name, version) => `"${name}": "${version}"\n"${name}": "^${version}"`,
  },
  {
    programs: ['cargo'],
    verbs: ['add', 'remove'],
    manifest: 'Cargo.toml',
    line: (name, version) => `${name} = "${version}"`,
  },
  { programs: ['uv', 'poetry'], verbs: ['add', 'remove'], manifest: 'pyproject.toml' },
];

export const CHANGES_PACKAGES = new RegExp(
  MANAGERS.map(({ programs, verbs }) => String.raw`\b(?:${programs.join('|')}) +(?:${verbs.join('|')})\b`).join('|'),
);

/** What adding or removing a dependency does to the manifest. */
export function packageEdits({ program, args }: Invocation): RawEdit[] {
  const manager = MANAGERS.find(({ programs, verbs }) => programs.includes(program) && verbs.includes(args[0] ?? ''));
  const options = manager && optionsOf(args.slice(1), ['prefix', 'filter', 'features']);
  if (!manager || !options?.operands.length || options.has('g', 'global', 'no-save', 'dry-run', 'prefix')) return [];
  const { manifest: path, line } = manager;
  const lines = options.operands.flatMap((operand) => {
    const [, name, version] = /^(.+)@(v?\d[\w.+-]*)$/.exec(operand) ?? [];
    return line && name && version ? line(name, version) : [];
  });
  const named: RawEdit[] = lines.length
    ? [{ kind: 'replace', path, inferred: true, before: '', after: lines.join('\n') }]
    : [];
  return [{ kind: 'opaque', path }, ...named];
}
