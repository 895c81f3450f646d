declare module 'comlink/dist/esm/node-adapter.mjs' {
  export default function nodeEndpoint(port: object): import('comlink').Endpoint;
}

declare module 'fs-native-extensions' {
  export function tryLock(fd: number): boolean;
  export function waitForLock(fd: number): Promise<void>;
}

/** The package's version, which the build writes in. */
declare const VERSION: string;
