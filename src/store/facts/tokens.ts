import { eq } from 'drizzle-orm';
import type { Database } from '../database.ts';
import { tokens } from '../tables/ledger.ts';

export type TokenRow = typeof tokens.$inferSelect;

export const listTokens = (db: Database): Promise<TokenRow[]> => db.select().from(tokens).orderBy(tokens.name);

/** False if the name is taken. */
export async function addToken(db: Database, token: TokenRow): Promise<boolean> {
  return (await db.insert(tokens).values(token).onConflictDoNothing().returning()).length > 0;
}

export async function removeToken(db: Database, name: string): Promise<boolean> {
  return (await db.delete(tokens).where(eq(tokens.name, name)).returning()).length > 0;
}
