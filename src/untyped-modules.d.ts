declare module 'comlink/dist/esm/node-adapter.mjs' {
  export default function nodeEndpoint(port: object): import('comlink').Endpoint;
}

declare module 'fs-native-extensions' {
  export function tryLock(fd: number): boolean;
}
