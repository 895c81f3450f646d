export const SCOPES = ['READ', 'TRANSCRIPTS', 'GRADE', 'INGEST', 'ADMIN'] as const;
export type Scope = (typeof SCOPES)[number];

/** `ADMIN` holds every scope, and whoever may read transcripts or grade may read. */
export function allows(held: readonly Scope[], needed: Scope): boolean {
  if (held.includes(needed) || held.includes('ADMIN')) return true;
  return needed === 'READ' && (held.includes('TRANSCRIPTS') || held.includes('GRADE'));
}
