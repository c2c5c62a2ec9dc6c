// Finds the real programs that tests run against, and installs missing ones from conda-forge.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { chmod, mkdir, mkdtemp, rm, symlink } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const projectCache = fileURLToPath(new URL("../.cache", import.meta.url));

function onPath(program: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter(Boolean);
  return folders.map((folder) => path.join(folder, program)).find(existsSync);
}

/**
 * A conda environment cannot be moved, so each installer fills a folder of its own and then links to it.
 * The first link wins, and nobody sees half an installation.
 */
async function install(condaPackage: string, link: string): Promise<void> {
  const micromamba = onPath("micromamba");
  if (!micromamba) throw new Error("micromamba, which would install it from conda-forge, is not on PATH");
  await mkdir(path.dirname(link), { recursive: true });
  const folder = await mkdtemp(`${link}-`);
  // Root runs PostgreSQL as another user, who must be able to read it.
  await chmod(folder, 0o755);
  const prefix = path.join(folder, "env");
  try {
    const channel = ["--override-channels", "-c", "conda-forge"];
    await promisify(execFile)(micromamba, ["create", "-y", "-q", "-p", prefix, ...channel, condaPackage]);
    await symlink(prefix, link);
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    if (!existsSync(link)) throw error;
  }
}

async function findTool(program: string, condaPackage: string | null): Promise<string> {
  const found = onPath(program);
  if (found) return found;
  if (condaPackage === null) throw new Error("conda-forge does not have it. Put it on PATH, as .ci/run does");
  const link = path.resolve(process.env.SKEWSCOPE_TEST_CACHE || projectCache, "tools", condaPackage);
  const installed = path.join(link, "bin", program);
  if (!existsSync(link)) await install(condaPackage, link);
  if (!existsSync(installed)) throw new Error(`the package ${condaPackage} does not hold it`);
  return installed;
}

/**
 * The path of each program, given with its conda-forge package, or null if it has none: `{ initdb: "postgresql" }`.
 * If one cannot be had, this says that `tests` are skipped and returns nothing. Under CI=true it throws.
 */
export async function findTools<Program extends string>(
  tests: string,
  packages: Record<Program, string | null>,
): Promise<Record<Program, string> | undefined> {
  const paths = {} as Record<Program, string>;
  for (const program of Object.keys(packages) as Program[]) {
    try {
      paths[program] = await findTool(program, packages[program]);
    } catch (error) {
      const reason = `${program} was not found, and ${(error as Error).message.trim()}`;
      if (process.env.CI === "true") throw new Error(`Cannot run ${tests}: ${reason}`, { cause: error });
      process.stderr.write(`SKIPPED ${tests}: ${reason}\n`);
      return undefined;
    }
  }
  return paths;
}
