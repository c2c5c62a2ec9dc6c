// A real etcd and kube-apiserver on loopback. No controller, scheduler or kubelet runs: objects stay as written.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import https from "node:https";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { apiKindOf, KIND_NAMES, KINDS } from "@/lib/capture/kinds";
import { findTools } from "./tools";

const NAMESPACED_GROUPS = ["machine.openshift.io", "hypershift.openshift.io", "cluster.x-k8s.io"];

export const findControlPlane = (tests: string) =>
  findTools(tests, { etcd: "etcd", "kube-apiserver": "kubernetes-server", openssl: "openssl" });

/** Keeps unknown fields, and takes status only through the subresource, as the real ones do. */
export function minimalCrd({ group, plural, kind, versions = ["v1"], namespaced = false }) {
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: {
      name: `${plural}.${group}`,
      // Required of groups under k8s.io.
      annotations: { "api-approved.kubernetes.io": "unapproved, only for tests" },
    },
    spec: {
      group,
      names: { plural, kind },
      scope: namespaced ? "Namespaced" : "Cluster",
      versions: versions.map((name, index) => ({
        name,
        served: true,
        storage: index === 0,
        subresources: { status: {} },
        schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
      })),
    },
  };
}

/** The kinds of the Capture's table that Kubernetes itself does not serve. */
export const CUSTOM_KINDS = KIND_NAMES.filter((kind) => KINDS[kind].api?.group.includes("."));

export function crdOf(kind, versions?: string[]) {
  const api = KINDS[kind].api;
  return minimalCrd({
    ...api,
    kind: apiKindOf(kind),
    versions,
    namespaced: NAMESPACED_GROUPS.includes(api.group),
  });
}

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as { port: number }).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

async function end(child: ChildProcess): Promise<void> {
  if (child.kill("SIGKILL")) await once(child, "exit");
}

export class ControlPlane {
  readonly folder = mkdtempSync(path.join(tmpdir(), "skewscope-control-plane-"));
  readonly caFile = path.join(this.folder, "certs", "apiserver.crt");
  readonly adminToken = randomUUID();
  readonly adminCertificate = {
    "client-certificate": path.join(this.folder, "admin.crt"),
    "client-key": path.join(this.folder, "sa.key"),
  };
  url = "";
  readonly #processes: ChildProcess[] = [];
  #runApiServer: () => void;
  readonly #agent = new https.Agent({ keepAlive: true, maxSockets: 8 });
  readonly #discovered = new Map<string, any>();

  static async start(programs): Promise<ControlPlane> {
    const plane = new ControlPlane();
    try {
      await plane.#start(programs);
      return plane;
    } catch (error) {
      await plane.stop();
      throw error;
    }
  }

  async #start(programs): Promise<void> {
    const [client, peer, secure] = await freePorts(3);
    const [clientUrl, peerUrl] = [client, peer].map((port) => `http://127.0.0.1:${port}`);
    this.url = `https://127.0.0.1:${secure}`;
    const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
    writeFileSync(path.join(this.folder, "sa.key"), privateKey.export({ type: "sec1", format: "pem" }));
    writeFileSync(path.join(this.folder, "tokens.csv"), `${this.adminToken},admin,admin,system:masters\n`);

    // An administrator's client certificate, which is its own authority.
    const certificate = "req -x509 -new -key sa.key -subj /O=system:masters/CN=admin -days 1 -out admin.crt";
    execFileSync(programs.openssl, certificate.split(" "), { cwd: this.folder });

    this.#run(programs.etcd, {
      "data-dir": "etcd",
      "unsafe-no-fsync": true,
      "listen-client-urls": clientUrl,
      "advertise-client-urls": clientUrl,
      "listen-peer-urls": peerUrl,
      "initial-advertise-peer-urls": peerUrl,
      "initial-cluster": `default=${peerUrl}`,
    });
    this.#runApiServer = () =>
      this.#run(programs["kube-apiserver"], {
        "etcd-servers": clientUrl,
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "secure-port": secure,
        "endpoint-reconciler-type": "none",
        "service-cluster-ip-range": "127.1.0.0/16",
        "cert-dir": "certs",
        "client-ca-file": "admin.crt",
        "token-auth-file": "tokens.csv",
        "authorization-mode": "RBAC",
        "service-account-key-file": "sa.key",
        "service-account-signing-key-file": "sa.key",
        "service-account-issuer": "https://127.0.0.1",
        // These wait for controllers, which do not run here.
        "disable-admission-plugins": "TaintNodesByCondition,ServiceAccount,Priority",
      });
    this.#runApiServer();
    await this.ready();
  }

  ready(): Promise<void> {
    return this.until(() => this.request("GET", "/readyz"));
  }

  #run(program: string, flags: object): void {
    const log = openSync(path.join(this.folder, "log"), "a");
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    const child = spawn(program, args, { cwd: this.folder, stdio: ["ignore", log, log] });
    closeSync(log);
    const endWithUs = () => child.kill("SIGKILL");
    process.once("exit", endWithUs);
    child.once("exit", () => process.off("exit", endWithUs));
    this.#processes.push(child);
  }

  /** Tries again until `attempt` stops throwing, for up to two minutes. */
  async until<T>(attempt: () => Promise<T>): Promise<T> {
    for (const deadline = Date.now() + 120_000; ; await sleep(100)) {
      try {
        return await attempt();
      } catch (cause) {
        if (Date.now() < deadline && this.#processes.every((child) => child.exitCode === null)) continue;
        const log = readFileSync(path.join(this.folder, "log"), "utf8");
        throw new Error(`The control plane is not working. Its log ends:\n${log.slice(-2000)}`, { cause });
      }
    }
  }

  /** As the administrator. Throws unless the answer is a success. */
  async request(method: string, apiPath: string, body?: unknown): Promise<any> {
    const headers = {
      authorization: `Bearer ${this.adminToken}`,
      "content-type": method === "PATCH" ? "application/json-patch+json" : "application/json",
    };
    const options = { method, headers, agent: this.#agent, ca: readFileSync(this.caFile) };
    const [response] = await once(
      https.request(this.url + apiPath, options).end(JSON.stringify(body)),
      "response",
    );
    const answer = await text(response);
    if (response.statusCode >= 300) throw new Error(`${method} ${apiPath}: ${response.statusCode} ${answer}`);
    return response.headers["content-type"] === "application/json" ? JSON.parse(answer) : answer;
  }

  /** Waits for the kind, because a new CRD takes a moment to be served. */
  async collectionOf({ apiVersion, kind, metadata }: any): Promise<string> {
    const base = apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`;
    const key = `${base} ${kind}`;
    const discover = async () => {
      const { resources } = await this.request("GET", base);
      return resources.find((each) => each.kind === kind && !each.name.includes("/")).name;
    };
    if (!this.#discovered.has(key)) this.#discovered.set(key, this.until(discover));
    const namespace = metadata?.namespace ? `/namespaces/${metadata.namespace}` : "";
    return `${base}${namespace}/${await this.#discovered.get(key)}`;
  }

  /** Creates objects with their status, and any namespace that they need. */
  async create(objects: any[]): Promise<void> {
    const given = objects.filter(({ kind }) => kind === "Namespace");
    const { items } = await this.request("GET", "/api/v1/namespaces");
    const known = new Set([...items, ...given].map(({ metadata }) => metadata.name));
    const needed = [...new Set(objects.flatMap(({ metadata }) => metadata.namespace ?? []))]
      .filter((name) => !known.has(name))
      .map((name) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name } }));
    await Promise.all([...given, ...needed].map((each) => this.#createOne(each)));
    await Promise.all(objects.filter((each) => !given.includes(each)).map((each) => this.#createOne(each)));
  }

  async #createOne(object: any): Promise<void> {
    const collection = await this.collectionOf(object);
    const { resourceVersion, uid, ...metadata } = object.metadata;
    await this.request("POST", collection, { ...object, metadata });
    // A Node takes its status when it is created.
    if (!object.status || ["Namespace", "Node"].includes(object.kind)) return;
    const patch = [{ op: "add", path: "/status", value: object.status }];
    await this.request("PATCH", `${collection}/${metadata.name}/status`, patch);
  }

  async installCrds(crds = CUSTOM_KINDS.map((kind) => crdOf(kind))): Promise<void> {
    await this.create(crds);
    for (const { spec } of crds) {
      const apiVersion = `${spec.group}/${spec.versions[0].name}`;
      const collection = await this.collectionOf({ apiVersion, kind: spec.names.kind });
      await this.until(() => this.request("GET", collection));
    }
  }

  async serviceAccountToken(namespace: string, name: string): Promise<string> {
    const account = `/api/v1/namespaces/${namespace}/serviceaccounts/${name}`;
    return (await this.request("POST", `${account}/token`, { spec: {} })).status.token;
  }

  /** One entry for `writeKubeconfig`. */
  context(name: string, user: object = { token: this.adminToken }) {
    return { name, cluster: { server: this.url, "certificate-authority": this.caFile }, user };
  }

  /** Ends the API server as a crash would. */
  async kill(): Promise<void> {
    await end(this.#processes[1]);
  }

  /** Starts it again after `kill`, with what it had stored. It does not wait until it is ready. */
  revive(): void {
    this.#processes.pop();
    this.#runApiServer();
  }

  async stop(): Promise<void> {
    this.#agent.destroy();
    await Promise.all(this.#processes.map(end));
    rmSync(this.folder, { recursive: true, force: true });
  }
}
