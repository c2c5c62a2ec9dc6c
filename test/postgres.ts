// A real PostgreSQL on loopback, in a folder of its own.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { findTools } from "./tools";

export const findPostgres = (tests: string) =>
  findTools(tests, { initdb: "postgresql", postgres: "postgresql" });

/** PostgreSQL refuses to run as root, so root runs it as nobody. */
const OWNER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export class Postgres {
  readonly password = randomUUID();
  readonly #folder = mkdtempSync(join(tmpdir(), "skewscope-postgres-"));
  #program = "";
  #port = 0;
  #databases = 0;
  #process: ChildProcess | undefined;

  static async create(programs): Promise<Postgres> {
    const server = new Postgres();
    try {
      await server.#create(programs);
      return server;
    } catch (error) {
      await server.remove();
      throw error;
    }
  }

  async #create(programs): Promise<void> {
    if (OWNER) chownSync(this.#folder, OWNER.uid, OWNER.gid);
    writeFileSync(join(this.#folder, "password"), this.password);
    const flags = [
      "--pgdata=data --no-sync --encoding=UTF8 --username=skewscope --pwfile=password --auth=scram-sha-256",
      // Most real databases sort text by a language's rules, where SQLite sorts it by bytes.
      "--locale=C --locale-provider=icu --icu-locale=en-US",
    ];
    await promisify(execFile)(programs.initdb, flags.join(" ").split(" "), { cwd: this.#folder, ...OWNER });
    this.#program = programs.postgres;
    this.#port = await freePort();
    await this.start();
  }

  /** Also starts it again after `stop`, on the same port. */
  async start(): Promise<void> {
    const settings = {
      listen_addresses: "127.0.0.1",
      port: this.#port,
      unix_socket_directories: "",
      max_connections: 300,
      shared_buffers: "16MB",
      // Only a power cut could tell the difference.
      fsync: "off",
    };
    const flags = Object.entries(settings).map(([name, value]) => `--${name}=${value}`);
    const child = spawn(this.#program, ["-D", "data", ...flags], {
      cwd: this.#folder,
      env: { LC_ALL: "C" },
      stdio: ["ignore", "ignore", "pipe"],
      ...OWNER,
    });
    this.#process = child;
    const endWithUs = () => child.kill("SIGQUIT");
    process.once("exit", endWithUs);
    await new Promise<void>((resolve, reject) => {
      let log = "";
      child.stderr.on("data", (chunk) => {
        log += chunk;
        if (log.includes("ready to accept connections")) resolve();
      });
      child.once("error", reject).once("exit", () => {
        process.off("exit", endWithUs);
        reject(new Error(`PostgreSQL ended: ${log}`));
      });
    });
  }

  /** "crash" writes nothing first, so the next start recovers from the write-ahead log. */
  async stop(how: "clean" | "crash"): Promise<void> {
    if (this.#process?.kill(how === "clean" ? "SIGINT" : "SIGQUIT")) await once(this.#process, "exit");
  }

  async remove(): Promise<void> {
    await this.stop("crash");
    rmSync(this.#folder, { recursive: true, force: true });
  }

  /** Makes an empty database, and gives its URL. */
  async newDatabase(): Promise<string> {
    const name = `store_${++this.#databases}`;
    const server = `postgresql://skewscope:${this.password}@127.0.0.1:${this.#port}`;
    const client = new pg.Client(`${server}/postgres`);
    await client.connect();
    await client.query(`create database ${name}`).finally(() => client.end());
    return `${server}/${name}`;
  }
}
