import { fileURLToPath } from "node:url";

/** This code runs bundled, from `dist/`. */
export const PACKAGE_ROOT: string = fileURLToPath(new URL("..", import.meta.url));
