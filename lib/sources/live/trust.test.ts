// A server on loopback whose certificate is signed by an intermediate, reached directly and through proxies.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import https from "node:https";
import net from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { writeKubeconfig } from "@/test/kubeconfig";
import { findTools } from "@/test/tools";
import { ApiClient } from "./api-client";
import { kubeconfigTargets } from "./targets";

const programs = await findTools("the tests of certificates", { openssl: "openssl" });
const NAME = "api.cluster.invalid";

describe.skipIf(!programs)("trust", () => {
  const folder = mkdtempSync(path.join(tmpdir(), "skewscope-trust-"));
  const file = (name) => path.join(folder, name);
  const servers = [];
  const askedOfSocks = [];
  let port, socks, tlsProxy;

  function issue(name, issuer, ...extensions) {
    const args = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=${name} -keyout ${name}.key -out ${name}.crt`;
    const signer = issuer ? ["-CA", `${issuer}.crt`, "-CAkey", `${issuer}.key`] : [];
    const added = extensions.flatMap((each) => ["-addext", each]);
    execFileSync(programs.openssl, [...args.split(" "), ...signer, ...added], { cwd: folder, stdio: "pipe" });
  }

  async function listen(server) {
    servers.push(server);
    await once(server.listen(0, "127.0.0.1"), "listening");
    return server.address().port;
  }

  function tunnel(socket, greeting) {
    const upstream = net.connect(port, "127.0.0.1");
    socket.write(greeting);
    socket.on("error", () => upstream.destroy()).pipe(upstream);
    upstream.on("error", () => socket.destroy()).pipe(socket);
  }

  async function serveSocks(socket) {
    await once(socket, "data");
    socket.write(Buffer.from([5, 0]));
    const [request] = await once(socket, "data");
    askedOfSocks.push(
      request[3] === 3 ? request.subarray(5, -2).toString() : request.subarray(4, -2).join("."),
    );
    tunnel(socket, Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
  }

  beforeAll(async () => {
    issue("root", null);
    issue("stranger", null);
    issue("intermediate", "root");
    issue("server", "intermediate", `subjectAltName=DNS:${NAME},IP:127.0.0.1`);
    mkdirSync(file("store"));
    copyFileSync(file("root.crt"), file("store/company.pem"));
    const cert = ["server.crt", "intermediate.crt"].map((each) => readFileSync(file(each))).join("");
    const identity = { cert, key: readFileSync(file("server.key")) };
    port = await listen(
      https.createServer(identity, ({ headers }, response) => response.end(JSON.stringify(headers))),
    );
    socks = `socks5://127.0.0.1:${await listen(net.createServer(serveSocks))}`;
    const proxy = https
      .createServer(identity)
      .on("connect", (_, socket) => tunnel(socket, "HTTP/1.1 200 OK\r\n\r\n"));
    tlsProxy = `https://127.0.0.1:${await listen(proxy)}`;
  });
  afterEach(() => void vi.unstubAllEnvs());
  afterAll(() => {
    for (const server of servers) server.close();
    rmSync(folder, { recursive: true });
  });

  async function get({ host = "127.0.0.1", ca = undefined, ...more }) {
    const cluster = { server: `https://${host}:${port}`, "certificate-authority": ca, ...more };
    const [target] = await kubeconfigTargets([writeKubeconfig(file("config"), [{ name: "a", cluster }])]);
    return new ApiClient(target, 60_000, new AbortController().signal).get("/");
  }
  const outcome = (cluster) =>
    get(cluster).then(
      () => "trusted",
      ({ code }) => code,
    );

  test.each([
    ["root.crt", "trusted"],
    ["intermediate.crt", "trusted"],
    ["server.crt", "trusted"],
    ["stranger.crt", "untrusted_certificate"],
    [undefined, "untrusted_certificate"],
  ])("with %s as the authority: %s", async (ca, expected) => {
    expect(await outcome({ ca })).toBe(expected);
  });

  test.each([
    ["SSL_CERT_FILE", file("root.crt")],
    ["SSL_CERT_DIR", `${file("absent")}:${file("store")}`],
  ])("the system's store, as %s names it, counts only without an authority", async (variable, value) => {
    vi.stubEnv(variable, value);
    expect(await outcome({})).toBe("trusted");
    expect(await outcome({ ca: "stranger.crt" })).toBe("untrusted_certificate");
  });

  test("a SOCKS proxy resolves the name, and the certificate must still be the server's", async () => {
    const through = { ca: "root.crt", "proxy-url": socks };
    expect(await outcome({ ...through, host: NAME })).toBe("trusted");
    expect(await outcome(through)).toBe("trusted");
    expect(await outcome({ ...through, host: "other.invalid" })).toBe("untrusted_certificate");
    expect(await outcome({ ...through, host: "other.invalid", "tls-server-name": NAME })).toBe("trusted");
    expect(askedOfSocks).toEqual([NAME, "127.0.0.1", "other.invalid", "other.invalid"]);
  });

  test("an https proxy may be signed by the cluster's authority", async () => {
    expect(await outcome({ host: NAME, ca: "root.crt", "proxy-url": tlsProxy })).toBe("trusted");
    expect(await outcome({ host: NAME, ca: "stranger.crt", "proxy-url": tlsProxy })).toBe(
      "untrusted_certificate",
    );
  });

  test("compression can be turned off", async () => {
    expect(await get({ ca: "root.crt" })).toHaveProperty("accept-encoding", "gzip");
    expect(await get({ ca: "root.crt", "disable-compression": true })).not.toHaveProperty("accept-encoding");
  });
});
