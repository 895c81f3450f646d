import { ascending, groupBy } from '../model/collections.ts';
import { inOrderOfCall, type PlacedAction } from '../model/facts.ts';
import type { Binding } from '../model/sessions.ts';
import { type Acted, type Actor, actorOf } from './attribution/case.ts';
import { covers } from './binding/extent.ts';
import { type Origin, originOf } from './places.ts';

/** Says whose each tool call is, from the bindings of its trajectory. */
export class Ownership {
  private readonly spans = new Map<string | null, { binding: Binding; actor: Actor }[]>();

  constructor(bindings: Binding[], origins: Map<string, Partial<Origin>>) {
    for (const [trajectoryId, own] of groupBy(
      bindings.toSorted(ascending(({ id }) => id)),
      (binding) => binding.trajectoryId,
    )) {
      const origin = originOf(origins.get(trajectoryId ?? '') ?? {});
      const spans = own.map((binding) => {
        const rivals = own.filter(
          ({ kind, periods }) => kind === 'CONTESTED' && periods[0]?.from === binding.periods[0]?.from,
        );
        const contestants = binding.kind === 'CONTESTED' ? rivals.map(({ id }) => id) : binding.contestants;
        return { binding, actor: { ...actorOf({ ...binding, contestants }), origin } };
      });
      this.spans.set(trajectoryId, spans);
    }
  }

  /** The actions in order, each with its actor. History that a fork only copied is nobody's, and is left out. */
  own<T extends PlacedAction>(actions: T[]): Acted<T>[] {
    const owned: Acted<T>[] = [];
    for (const action of actions) {
      const span = this.spans
        .get(action.trajectoryId)
        ?.find(({ binding }) => covers(binding.periods, action.at, action.call));
      if (span) owned.push(Object.assign(action, { actor: span.actor }));
    }
    return owned.sort(inOrderOfCall);
  }
}
