// Which clusters to pull. They come only from the files and names that the operator gave.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { type ContextEntry, findEntry, type KubeconfigFile, readKubeconfig } from "./kubeconfig-file";
import { PullError } from "./pull-error";

const SERVICE_ACCOUNT_FOLDER = "/var/run/secrets/kubernetes.io/serviceaccount";

/** Says where a cluster's credentials are, and holds none: they are read at each pull, so a new login is picked up. */
export interface Target {
  /** Unique, and normally the context's name. */
  name: string;
  /** Scheme, host and port, for people to read. */
  server: string;
  login: { context: string; files: string[] } | { serviceAccountFolder: string };
}

interface Candidate extends Target {
  context: string;
  file: string;
  /** The same for contexts that differ only in their namespace, of which `oc project` makes many. */
  access: string;
}

export function originOf(server: string | undefined): string {
  return URL.parse(server ?? "")?.origin.replace(/^null$/, "") ?? "";
}

function candidateOf(
  { name, context }: ContextEntry,
  file: KubeconfigFile,
  all: KubeconfigFile[],
): Candidate {
  const files = [file, ...all.filter((other) => other !== file)];
  const cluster = findEntry(files, "clusters", context.cluster);
  const user = findEntry(files, "users", context.user);
  const needed = files.filter(
    (each) =>
      each === file ||
      findEntry([each], "clusters", context.cluster) ||
      findEntry([each], "users", context.user),
  );
  return {
    name,
    server: originOf(cluster?.cluster.server),
    login: { context: name, files: needed.map((each) => path.resolve(each.path)) },
    context: name,
    file: file.path,
    access: JSON.stringify([cluster?.cluster ?? name, user?.user]),
  };
}

/** Every installer's kubeconfig calls its context "admin", so namesakes are told apart by their files. */
function withUniqueName(candidate: Candidate, all: Candidate[]): Candidate {
  const hasNamesake = all.some((other) => other.name === candidate.name && other.access !== candidate.access);
  return hasNamesake ? { ...candidate, name: `${candidate.name}@${candidate.file}` } : candidate;
}

function choose(candidates: Candidate[], wanted: string): Candidate[] {
  const chosen = candidates.filter(({ name, context }) => name === wanted || context === wanted);
  if (chosen.length > 0) return chosen;
  const names = candidates.map(({ name }) => name).join(", ");
  throw new PullError("bad_kubeconfig", `No context is named "${wanted}". There are: ${names}.`);
}

function targetsOf(files: KubeconfigFile[], contexts: string[]): Target[] {
  const candidates = files
    .flatMap((file) => (file.contexts ?? []).map((context) => candidateOf(context, file, files)))
    .map((candidate, _, all) => withUniqueName(candidate, all));
  if (candidates.length === 0) {
    const paths = files.map((file) => file.path).join(", ");
    throw new PullError("bad_kubeconfig", `There is no context in ${paths}. Log in with \`oc login\` first.`);
  }
  const chosen = contexts.length > 0 ? contexts.flatMap((wanted) => choose(candidates, wanted)) : candidates;
  const isFirst = (each: Candidate, index: number): boolean =>
    chosen.findIndex((other) => other.access === each.access || other.name === each.name) === index;
  return chosen.filter(isFirst).map(({ name, server, login }) => ({ name, server, login }));
}

/** Each path may be a list, as in KUBECONFIG. */
function filesIn(paths: string[]): string[] {
  return [...new Set(paths.flatMap((list) => list.split(path.delimiter)).filter(Boolean))];
}

/** The named contexts of these files, or all of them if none is named. */
export async function kubeconfigTargets(paths: string[], contexts: string[] = []): Promise<Target[]> {
  return targetsOf(await Promise.all(filesIn(paths).map(readKubeconfig)), contexts);
}

/** The named contexts of the kubeconfig that `oc` would use, or its current one if none is named. */
export async function defaultTargets(contexts: string[]): Promise<Target[]> {
  const paths = filesIn([process.env.KUBECONFIG || path.join(homedir(), ".kube", "config")]);
  const files = await Promise.all(paths.filter((file) => existsSync(file)).map(readKubeconfig));
  const current = files.map((file) => file["current-context"]).find(Boolean);
  if (contexts.length > 0 && files.length > 0) return targetsOf(files, contexts);
  if (current) return targetsOf(files, [current]).slice(0, 1);
  throw new PullError(
    "bad_kubeconfig",
    `${paths.join(", ")} has no current context. Run \`oc login\`, or give --kubeconfig.`,
  );
}

/** The cluster that this pod runs in. */
export function inClusterTarget(
  env: Record<string, string | undefined>,
  serviceAccountFolder = SERVICE_ACCOUNT_FOLDER,
): Target {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  if (!host || !port) {
    const missing = "KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT are not set";
    throw new PullError("bad_kubeconfig", `--in-cluster works only in a pod: ${missing}.`);
  }
  const server = `https://${host.includes(":") ? `[${host}]` : host}:${port}`;
  return { name: "in-cluster", server, login: { serviceAccountFolder } };
}
