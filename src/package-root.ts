import { join } from 'node:path';

/** A path in the installed package. This file and the bundle that it ends up in are both one folder below its root. */
export const packagePath = (...segments: string[]): string => join(import.meta.dirname, '..', ...segments);
