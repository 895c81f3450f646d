import { hash, randomBytes, timingSafeEqual } from 'node:crypto';

/** It lets secret scanners, ours too, know a token when they see one. */
export const SECRET_PREFIX = 'rcpt_';

export const newSecret = (): string => `${SECRET_PREFIX}${randomBytes(24).toString('hex')}`;

/** A secret is 192 random bits, so a fast hash is enough. */
export const hashOf = (secret: string): string => hash('sha256', secret);

export const sameHash = (a: string, b: string): boolean => timingSafeEqual(Buffer.from(a), Buffer.from(b));
