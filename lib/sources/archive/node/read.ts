import { closeSync, type Dirent, openSync, readdirSync, readSync, type Stats, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname, relative, resolve, sep } from "node:path";
import { getSystemErrorMap } from "node:util";
import type { Capture } from "@/lib/capture/capture";
import { InputError } from "@/lib/capture/input-error";
import { enforce, LIMITS } from "../limits";
import { type Input, readInputs, type ReadOptions } from "../read-inputs";
import { type Bytes, bytesOf, DamagedError } from "../unpack/bytes";
import { NODE_PLATFORM, seekableFile } from "./platform";

const STANDARD_INPUT = "standard input";

function reasonOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

const scratch = Buffer.allocUnsafe(2 ** 20);

/** A stream for each of a folder's many small files would cost as much as parsing them. */
async function* fileBytes(file: string): Bytes {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    for (let length; (length = readSync(descriptor, scratch)) > 0;)
      yield Buffer.from(scratch.subarray(0, length));
  } catch (error) {
    throw new DamagedError(reasonOf(error));
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function fileInput(file: string, path: string, isRegular: boolean): Input {
  const seek = isRegular ? async () => seekableFile(await open(file)) : undefined;
  return { path, open: () => fileBytes(file), seek };
}

function entriesOf(folder: string): Dirent[] | undefined {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return undefined;
  }
}

/** Links are not followed: one in an unpacked archive could point anywhere on this machine. */
function inputsIn(folder: string, path: string, onListed: (entries: number) => void): Input[] {
  const entries = entriesOf(folder);
  // Opening it fails in the same way, which gives the warning.
  if (!entries) return [fileInput(folder, path, false)];
  onListed(entries.length);
  return entries.flatMap((entry) => {
    const [file, inner] = [folder + sep + entry.name, `${path}/${entry.name}`];
    if (entry.isDirectory()) return inputsIn(file, inner, onListed);
    if (entry.isSymbolicLink()) return [{ ...fileInput(file, inner, false), isLink: true }];
    return entry.isFile() ? [fileInput(file, inner, true)] : [];
  });
}

function statOf(given: string): Stats {
  try {
    return statSync(given);
  } catch (error) {
    throw new InputError("unusable_input", `Cannot read ${given}: ${reasonOf(error)}.`);
  }
}

function inputsAt(given: string, path: string): Input[] {
  if (given === "-") return [{ path, open: () => process.stdin }];
  const stats = statOf(given);
  if (!stats.isDirectory()) return [fileInput(given, path, stats.isFile())];
  let listed = 0;
  return inputsIn(given, path, (entries) => enforce(LIMITS, "entries", (listed += entries), path));
}

function withProgress(inputs: Input[], onProgress: (bytesRead: number) => void): Input[] {
  let bytesRead = 0;
  return inputs.map((input) => ({
    ...input,
    async *open() {
      for await (const chunk of input.open()) {
        onProgress((bytesRead += chunk.length));
        yield chunk;
      }
    },
  }));
}

function commonFolder(paths: string[]): string {
  let folder = dirname(resolve(paths[0] ?? "."));
  const isOutside = (path: string): boolean =>
    relative(folder, dirname(resolve(path))).split(sep)[0] === "..";
  while (paths.some(isOutside)) folder = dirname(folder);
  return folder;
}

/** Reads files, folders and, for "-", standard input. Sources are named from the folder that holds them all. */
export async function readPaths(paths: string[], onProgress?: (bytesRead: number) => void): Promise<Capture> {
  const base = commonFolder(paths.filter((path) => path !== "-"));
  const nameOf = (path: string): string =>
    path === "-" ? STANDARD_INPUT : relative(base, path).replaceAll(sep, "/");
  const named = new Map(paths.map((path) => [nameOf(path), path]));
  const inputs = [...named].flatMap(([name, path]) => {
    const found = inputsAt(path, name);
    if (found.length === 0)
      throw new InputError("unusable_input", `Cannot read ${path}: the folder holds no file.`);
    return found;
  });
  return readInputs(onProgress ? withProgress(inputs, onProgress) : inputs, {
    required: [...named.keys()],
    platform: NODE_PLATFORM,
  });
}

/** A body that fails, as an aborted upload does, rejects with its own error and is never taken as truncated. */
export function readStream(
  body: ReadableStream<Uint8Array>,
  name: string,
  options: Pick<ReadOptions, "isAddition" | "limits" | "pace"> = {},
): Promise<Capture> {
  const path = name.replaceAll("/", "_");
  return readInputs([{ path, open: () => bytesOf(body) }], { ...options, name, platform: NODE_PLATFORM });
}
