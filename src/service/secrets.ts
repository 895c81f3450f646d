import { hash, randomBytes, timingSafeEqual } from 'node:crypto';

/** The prefix lets secret scanners, ours too, know a token when they see one. */
export const newSecret = (): string => `rcpt_${randomBytes(24).toString('hex')}`;

/** A secret is 192 random bits, so a fast hash is enough. */
export const hashOf = (secret: string): string => hash('sha256', secret);

export const sameHash = (a: string, b: string): boolean => timingSafeEqual(Buffer.from(a), Buffer.from(b));
