export const SCOPES = ['READ', 'TRANSCRIPTS', 'GRADE', 'INGEST', 'ADMIN'] as const;
export type Scope = (typeof SCOPES)[number];

/** `ADMIN` holds every scope, and whoever may read transcripts or grade may read. */
export function allows(held: readonly Scope[], needed: Scope): boolean {
  if (held.includes(needed) || held.includes('ADMIN')) return true;
  return needed === 'READ' && (held.includes('TRANSCRIPTS') || held.includes('GRADE'));
}

/** Whoever a request comes from. */
export interface Principal {
  name: string;
  scopes: Scope[];
  /** A command that can read the data folder, and so acts as the server's own host. */
  local?: boolean;
}

export const LOCAL_USER: Principal = { name: 'local', scopes: ['ADMIN'], local: true };
