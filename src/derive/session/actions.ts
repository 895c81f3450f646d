import { indexBy } from '../../model/collections.ts';
import type { ForgeAction } from '../../model/sessions.ts';
import { callOf } from '../attribution/case.ts';
import type { Dossier } from './dossier.ts';

/** What the session provably did to pull requests and issues. Doing the same to one again adds nothing. */
export function forgeActionsOf({ commands, edges }: Dossier): ForgeAction[] {
  const borneOut = new Set(edges.flatMap(({ evidence }) => evidence.map(({ call }) => call?.call)));
  const actions = commands.flatMap((command): ForgeAction[] => {
    const { kind, verb, number, url, status, actor } = command;
    if ((kind !== 'pull_request' && kind !== 'issue') || actor.contested) return [];
    const done =
      verb === 'open'
        ? status === 'ok' && number !== null
        : status === 'ok' || (verb === 'merge' && borneOut.has(command.call));
    return done ? [{ kind, verb, number, url, call: callOf(command) }] : [];
  });
  return [...indexBy(actions, ({ kind, verb, number }) => `${kind} ${verb} ${number}`).values()];
}
