import { fileURLToPath } from "node:url";

/** A file of the installed package. The server always runs from its bundle, one folder down, in dist/. */
export function packagePath(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}
