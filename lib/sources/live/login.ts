// Turns a target into the options of an authenticated request.
import { spawn, type SpawnOptions } from "node:child_process";
import { readFile } from "node:fs/promises";
import type { RequestOptions } from "node:https";
import path from "node:path";
import { checkServerIdentity } from "node:tls";
import type { KubeConfig } from "@kubernetes/client-node";
import { shell } from "@/lib/kube/shell";
import { impersonationHeaders } from "./impersonation";
import { type Cluster, findEntry, readKubeconfig, type User } from "./kubeconfig-file";
import { forLibrary, proxyFromEnvironment } from "./proxy";
import { PullError } from "./pull-error";
import type { Target } from "./targets";
import { secureContextOf } from "./trust";

export interface Login {
  /** With no slash at its end. It may have a path, as behind a gateway. */
  server: string;
  options: RequestOptions;
}

/** A cluster and a user as a kubeconfig spells them, with absolute paths. */
interface Entries {
  cluster: Cluster;
  user: User;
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

/** What a plugin with `provideClusterInfo` is told. */
async function clusterInfoOf({
  extensions,
  "certificate-authority": caFile,
  ...cluster
}: Cluster): Promise<object> {
  const ca = caFile ? { "certificate-authority-data": await readFile(String(caFile), "base64") } : {};
  const config = extensions?.find(({ name }) => name === "client.authentication.k8s.io/exec")?.extension;
  return { ...cluster, ...ca, config };
}

/** The library would wait for a login plugin for ever, and tells it nothing, not even that nobody can type. */
async function superviseLoginPlugin(
  config: KubeConfig,
  { cluster, user }: Entries,
  signal: AbortSignal,
): Promise<void> {
  const KUBERNETES_EXEC_INFO = JSON.stringify({
    kind: "ExecCredential",
    apiVersion: user.exec?.apiVersion,
    spec: {
      interactive: false,
      cluster: user.exec?.provideClusterInfo ? await clusterInfoOf(cluster) : undefined,
    },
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
  if (code?.startsWith("ERR_OSSL"))
    return new PullError(
      "login_failed",
      `The client certificate or key of "${target.name}" is invalid (${code}).`,
    );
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

/** The library would pass over any other, and the pull would go on with no login. */
function refuseUnknownProvider({ "auth-provider": provider }: User, target: Target): void {
  if (!provider || ["oidc", "gcp", "azure"].includes(provider.name ?? "")) return;
  if (provider.config?.exec ?? provider.config?.tokenFile) return;
  throw new PullError(
    "bad_kubeconfig",
    `The auth-provider "${provider.name}" of "${target.name}" is not supported. Use a token, a client certificate or an exec plugin.`,
  );
}

/** Replaces the library's TLS options with one context, so that the authorities are parsed once for all requests. */
async function secured({ ca, cert, key, ...options }: RequestOptions, url: URL): Promise<RequestOptions> {
  if (url.protocol !== "https:") return options;
  const { agent } = options as { agent?: { proxy?: { protocol?: string }; proxyRequestOptions?: object } };
  if (agent?.proxy?.protocol === "https:") {
    // As in Go, the cluster's authority may have signed the proxy's certificate too.
    const secureContext = await secureContextOf({}, ca);
    agent.proxyRequestOptions = { secureContext, rejectUnauthorized: options.rejectUnauthorized };
  }
  const name = options.servername ?? url.hostname.replace(/^\[|\]$/g, "");
  const secureContext = await secureContextOf({ ca, cert, key });
  // Through a SOCKS proxy, a server that is given by its address would be checked as "localhost".
  return {
    ...options,
    secureContext,
    checkServerIdentity: (_, peer) => checkServerIdentity(name, peer),
  } as RequestOptions;
}

export async function logIn(target: Target, timeoutMs: number): Promise<Login> {
  const entries = await entriesOf(target);
  const url = serverUrl(entries, target);
  const named = entries.cluster["proxy-url"] || proxyFromEnvironment(url, process.env);
  const proxy = named && forLibrary(named, target.name);
  const headers = {
    ...impersonationHeaders(entries.user, target.name),
    ...(!entries.cluster["disable-compression"] && { "accept-encoding": "gzip" }),
  };
  refuseUnknownProvider(entries.user, target);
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
    await superviseLoginPlugin(config, entries, timeout);
    const options: RequestOptions = {};
    await config.applyToHTTPSOptions(options);
    Object.assign((options.headers ??= {}), headers);
    return { server: url.href.replace(/\/$/, ""), options: await secured(options, url) };
  } catch (error) {
    throw loginFailure(error, target, entries.user.exec?.command, timeout.aborted);
  }
}
