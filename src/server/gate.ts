import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Reads } from '../api/reads.ts';
import { LOCAL_USER, type Principal } from '../model/access.ts';
import { UserError } from '../model/errors.ts';
import { DAY, HOUR, type Instant } from '../model/time.ts';
import { hashOf, newSecret, SECRET_PREFIX, sameHash } from '../service/secrets.ts';
import { listTokens } from '../store/facts/tokens.ts';

const ADMIN: Principal = { name: 'admin', scopes: ['ADMIN'] };
/** The page only reads. */
const BROWSER: Principal = { name: 'browser', scopes: ['TRANSCRIPTS', 'GRADE'] };
const LIFETIME = { code: HOUR, browser: 7 * DAY };

export const tokenFileIn = (dataDir: string): string => join(dataDir, 'token');

/** The token with full access, made on first use. It is linked into place, so servers that start together agree. */
function storedToken(dataDir: string): string {
  const file = tokenFileIn(dataDir);
  const draft = `${file}.${process.pid}`;
  try {
    if (!existsSync(file)) {
      writeFileSync(draft, `${newSecret()}\n`, { mode: 0o600, flush: true });
      linkSync(draft, file);
    }
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(draft, { force: true });
  }
  return readFileSync(file, 'utf8').trim();
}

/** A revoked token leaves no trace in the store, so a created one is known by its prefix. */
export function adminToken(dataDir: string, given: string | undefined): string {
  if (given === undefined) return storedToken(dataDir);
  const isStored = (): boolean => existsSync(tokenFileIn(dataDir)) && storedToken(dataDir) === given;
  if (!given.startsWith(SECRET_PREFIX) || isStored()) return given;
  throw new UserError(
    `RECEIPTS_TOKEN starts with ${SECRET_PREFIX}, as those from \`receipts token create\` do, and \`serve\` would give it full access that cannot be revoked. Unset it, or set it to a secret of your own, such as the output of \`openssl rand -hex 24\`.`,
  );
}

interface Key {
  hash: string;
  principal: Principal;
  expiresAt?: Instant;
}

/** Tells who holds a token. */
export class Gate {
  /** For commands on this machine, which find it in the beacon. It ends with the process. */
  readonly localToken = newSecret();
  private readonly keys: Key[];
  private code: { hash: string; expiresAt: Instant } | undefined;

  constructor(admin: string) {
    this.keys = [
      { hash: hashOf(admin), principal: ADMIN },
      { hash: hashOf(this.localToken), principal: LOCAL_USER },
    ];
  }

  async identify(authorization: string | undefined, reads: () => Promise<Reads>): Promise<Principal | undefined> {
    const token = /^Bearer +(\S.*)$/i.exec(authorization ?? '')?.[1];
    if (!token) return undefined;
    const hash = hashOf(token);
    const own = this.keys.find(
      (key) => sameHash(key.hash, hash) && Date.now() < (key.expiresAt ?? Number.POSITIVE_INFINITY),
    );
    if (own) return own.principal;
    return (await (await reads()).once(['tokens'], listTokens)).find((stored) => sameHash(stored.hash, hash));
  }

  issueLoginCode(): string {
    const code = newSecret().replace(/^\w+_/, '');
    this.code = { hash: hashOf(code), expiresAt: Date.now() + LIFETIME.code };
    return code;
  }

  /** Trades the login code, once, for a token that a browser keeps. */
  redeem(code: string): string | undefined {
    if (!this.code || !sameHash(this.code.hash, hashOf(code)) || Date.now() > this.code.expiresAt) return undefined;
    this.code = undefined;
    const token = newSecret();
    this.keys.push({ hash: hashOf(token), principal: BROWSER, expiresAt: Date.now() + LIFETIME.browser });
    return token;
  }
}
