// Turns a target into the options of an authenticated request.
import { spawn, type SpawnOptions } from "node:child_process";
import { readFile } from "node:fs/promises";
import type { RequestOptions } from "node:https";
import path from "node:path";
import type { KubeConfig } from "@kubernetes/client-node";
import { shell } from "@/lib/kube/shell";
import { findEntry, readKubeconfig } from "./kubeconfig-file";
import { proxyFromEnvironment } from "./proxy";
import { PullError } from "./pull-error";
import type { Target } from "./targets";

export interface Login {
  /** With no slash at its end. It may have a path, as behind a gateway. */
  server: string;
  options: RequestOptions;
}

/** A cluster and a user as a kubeconfig spells them, with absolute paths. */
interface Entries {
  cluster: Record<string, unknown> & { server?: string; "proxy-url"?: string };
  user: Record<string, unknown> & { tokenFile?: string; exec?: { command: string } | null };
}

const PATH_FIELDS = ["certificate-authority", "client-certificate", "client-key", "tokenFile"];

function withAbsolutePaths<T extends Record<string, unknown>>(entry: T, folder: string): T {
  const paths = PATH_FIELDS.filter((field) => entry[field]);
  return {
    ...entry,
    ...Object.fromEntries(paths.map((field) => [field, path.resolve(folder, String(entry[field]))])),
  };
}

async function entriesOf({ server, login }: Target): Promise<Entries> {
  if ("serviceAccountFolder" in login) {
    const folder = login.serviceAccountFolder;
    return {
      cluster: { server, "certificate-authority": path.join(folder, "ca.crt") },
      user: { tokenFile: path.join(folder, "token") },
    };
  }
  const files = await Promise.all(login.files.map(readKubeconfig));
  const context = files[0]?.contexts?.find(({ name }) => name === login.context)?.context;
  const cluster = findEntry(files, "clusters", context?.cluster);
  const { user, folder = "" } = findEntry(files, "users", context?.user) ?? {};
  if (!cluster) {
    const fault = context ? `defines no cluster for the context` : "no longer has the context";
    throw new PullError("bad_kubeconfig", `${login.files[0]} ${fault} "${login.context}".`);
  }
  // A bare command is looked up on PATH. One with a slash is relative to the kubeconfig.
  const exec = user?.exec?.command.includes("/")
    ? { ...user.exec, command: path.resolve(folder, user.exec.command) }
    : user?.exec;
  return {
    cluster: withAbsolutePaths(cluster.cluster, cluster.folder),
    user: withAbsolutePaths({ ...user, exec }, folder),
  };
}

/** The library would wait for a login plugin for ever, and does not tell it that nobody can type. */
function superviseLoginPlugin(config: KubeConfig, signal: AbortSignal): void {
  const { apiVersion } = (config.getCurrentUser()?.exec ?? {}) as { apiVersion?: string };
  const KUBERNETES_EXEC_INFO = JSON.stringify({
    kind: "ExecCredential",
    apiVersion,
    spec: { interactive: false },
  });
  const execFn = (command: string, args: string[] | null, { env = process.env }: SpawnOptions): unknown => {
    const options = { env: { ...env, KUBERNETES_EXEC_INFO }, signal, killSignal: "SIGKILL" } as const;
    const plugin = spawn(command, args ?? [], { ...options, stdio: ["ignore", "pipe", "pipe"] });
    // A process that the plugin started may outlive it and hold its output open.
    plugin.once("error", () => [plugin.stdout, plugin.stderr].forEach((output) => output.destroy()));
    return plugin;
  };
  const { authenticators } = config as unknown as { authenticators: object[] };
  for (const each of authenticators) if ("execFn" in each) each.execFn = execFn;
}

/** A plugin's output and a parser's complaint about it may hold a token, so neither is repeated. */
function loginFailure(
  error: unknown,
  target: Target,
  plugin: string | undefined,
  timedOut: boolean,
): PullError {
  const { syscall, path: file, code } = error as NodeJS.ErrnoException;
  if (syscall && file) {
    const verb = syscall.startsWith("spawn") ? "run the login plugin" : "read";
    return new PullError("bad_kubeconfig", `Cannot ${verb} ${file} (${code}).`);
  }
  const what = plugin ? `The login plugin ${path.basename(plugin)}` : "The login";
  const context = "context" in target.login ? target.login.context : target.name;
  const command = shell`oc --context ${context} whoami`;
  return new PullError(
    "login_failed",
    `${what} ${timedOut ? "did not answer in time" : "failed"}. Run \`${command}\` to see why, or to log in again.`,
  );
}

function serverUrl({ cluster }: Entries, target: Target): URL {
  const url = URL.parse(cluster.server ?? "");
  if (url?.protocol === "https:" || (url?.protocol === "http:" && cluster["insecure-skip-tls-verify"]))
    return url;
  throw new PullError(
    "bad_kubeconfig",
    `The server of "${target.name}" is not an https:// URL. Plain http:// needs insecure-skip-tls-verify: true.`,
  );
}

export async function logIn(target: Target, timeoutMs: number): Promise<Login> {
  const entries = await entriesOf(target);
  const url = serverUrl(entries, target);
  const proxy = entries.cluster["proxy-url"] || proxyFromEnvironment(url, process.env);
  // It takes about a second to load, which commands that pull nothing should not pay.
  const { KubeConfig } = await import("@kubernetes/client-node");
  const timeout = AbortSignal.timeout(timeoutMs);
  try {
    const { tokenFile, ...user } = entries.user;
    // The library does not know this field.
    if (tokenFile) user.token = (await readFile(tokenFile, "utf8")).trim();
    const config = new KubeConfig();
    config.loadFromString(
      JSON.stringify({
        clusters: [{ name: "cluster", cluster: { ...entries.cluster, "proxy-url": proxy } }],
        users: [{ name: "user", user }],
        contexts: [{ name: "context", context: { cluster: "cluster", user: "user" } }],
        "current-context": "context",
      }),
    );
    superviseLoginPlugin(config, timeout);
    const options: RequestOptions = {};
    await config.applyToHTTPSOptions(options);
    return { server: url.href.replace(/\/$/, ""), options };
  } catch (error) {
    throw loginFailure(error, target, entries.user.exec?.command, timeout.aborted);
  }
}
