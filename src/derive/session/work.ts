import { hash } from 'node:crypto';
import { isCredit, workByPath } from '../../model/attribution.ts';
import { distinct, entryOf } from '../../model/collections.ts';
import type { Command } from '../../model/facts.ts';
import type { ForgeAction } from '../../model/sessions.ts';
import { type Fingerprint, mask } from '../../privacy/fingerprint.ts';
import type { Dossier, StandingEdge } from './dossier.ts';
import type { FileEdge } from './files.ts';

/** By path: each line that was added (positive) or removed (negative) on balance, and how many times. */
export type NetWork = Map<string, Map<Fingerprint, number>>;

const UPSTREAM = /^(?:(?:origin|upstream)\/)?(?:main|master|trunk)$|^FETCH_HEAD$|@\{u/;

const catchesUp = ({ verb, branch }: Command): boolean => verb === 'pull' || UPSTREAM.test(branch ?? '');

/** Credited commits, other than merges that only brought the session's branch up to date. */
export function creditedWork({ edges, commands }: Dossier): StandingEdge[] {
  const onlyCatchesUp = ({ authored, evidence }: StandingEdge): boolean => {
    if (authored) return false;
    const merges = commands.filter(
      ({ verb, call }) => (verb === 'merge' || verb === 'pull') && evidence.some((one) => one.call?.call === call),
    );
    return merges.length > 0 && merges.every(catchesUp);
  };
  return edges.filter((edge) => isCredit(edge) && !onlyCatchesUp(edge));
}

/** Credited work, each change once. */
export const deliveredBy = (dossier: Dossier): StandingEdge[] => creditedWork(dossier).filter(({ counted }) => counted);

/**
 * The session's lines, netted across its commits, so that splitting, squashing or rebasing them changes nothing.
 * A reverted commit is left out, unless the session's own revert cancels it.
 */
export function netWorkOf(delivered: StandingEdge[]): NetWork {
  const own = new Set(delivered.map(({ sha }) => sha));
  const net: NetWork = new Map();
  for (const edge of delivered) {
    if (edge.revertedBy && !own.has(edge.revertedBy)) continue;
    for (const [path, work] of workByPath(edge)) {
      const lines = entryOf(net, path, () => new Map<Fingerprint, number>());
      for (const unit of work) {
        const balance = (lines.get(Math.abs(unit)) ?? 0) + Math.sign(unit);
        if (balance) lines.set(Math.abs(unit), balance);
        else lines.delete(Math.abs(unit));
      }
    }
  }
  return net;
}

/** Names the credited work by its content, not by its SHAs. It is the same in every store. */
export function digestOf(
  { seed }: Dossier,
  delivered: StandingEdge[],
  net: NetWork,
  files: FileEdge[],
  actions: ForgeAction[],
): string {
  const lines = [...net]
    .filter(([, balances]) => balances.size)
    .map(
      ([path, balances]) =>
        `${path} ${[...balances].map(([line, balance]) => `${mask(line, seed)}*${balance}`).sort()}`,
    );
  const parts = [
    lines,
    distinct(files.filter(isCredit).map(({ path }) => path)),
    delivered.filter(({ work }) => !work.length).map(({ authoredAt }) => String(authoredAt)),
    actions.map(({ kind, verb, number }) => `${kind} ${verb} ${number}`),
  ];
  return hash('sha256', JSON.stringify(parts.map((part) => part.sort()))).slice(0, 16);
}
