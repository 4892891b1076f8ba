// Pinned at 1.5.0, which ships no types: 1.6.0 crashes Node.js 20.19 as it loads.
declare module "fs-native-extensions" {
  export function tryLock(fileDescriptor: number): boolean;
}
