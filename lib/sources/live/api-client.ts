// GET requests to one API server. There is no other verb here: Skewscope never writes to a cluster.
import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { maskSecrets } from "@/lib/capture/secrets";
import packageJson from "@/package.json";
import { type Login, logIn } from "./login";
import { PullError } from "./pull-error";
import { originOf, type Target } from "./targets";

const MAX_ATTEMPTS_WHEN_THROTTLED = 8;
const MAX_ATTEMPTS_WHEN_FAILING = 3;
const MAX_RETRY_AFTER_SECONDS = 120;
const MAX_PAGE_BYTES = 256 * 1024 * 1024;

/** The server answered, but not with what was asked for. */
export class StatusError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

interface Answer {
  status: number;
  retryAfter?: string;
  /** Undefined if it is not JSON. */
  body: unknown;
  bytes?: Buffer;
}

const NO_ANSWER: Answer = { status: 503, body: undefined };

function attemptsFor({ status }: Answer): number {
  if (status === 429) return MAX_ATTEMPTS_WHEN_THROTTLED;
  return status >= 500 ? MAX_ATTEMPTS_WHEN_FAILING : 1;
}

function parseJson(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}

/** The header holds seconds or a date. Without it, the wait doubles. */
function secondsToWait({ retryAfter = "" }: Answer, attempt: number): number {
  if (/^\d+$/.test(retryAfter)) return Number(retryAfter);
  const until = Date.parse(retryAfter);
  return Number.isNaN(until) ? 2 ** attempt / 8 : Math.max(0, (until - Date.now()) / 1000);
}

function connectionFailure(error: unknown, server: string): PullError {
  // Only the code: a proxy's error can quote its URL or its answer.
  const { code = "the connection or its proxy failed" } = error as NodeJS.ErrnoException;
  if (/^ERR_(OSSL|SSL_.*ALERT)/.test(code))
    return new PullError(
      "login_failed",
      `The client certificate for ${server} is invalid or has expired (${code}).`,
    );
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) {
    const advice =
      "Check certificate-authority in the kubeconfig, or without one the system's store (SSL_CERT_FILE).";
    return new PullError(
      "untrusted_certificate",
      `The certificate of ${server} is not trusted (${code}). ${advice}`,
    );
  }
  const what = code === "ECONNRESET" ? "Lost the connection to" : "Cannot reach";
  return new PullError("unreachable", `${what} ${server} (${code}).`);
}

export class ApiClient {
  #login?: Login;

  constructor(
    readonly target: Target,
    readonly timeoutMs: number,
    readonly signal: AbortSignal,
  ) {}

  /** Throws a StatusError if this path was refused, and a PullError if no other would do better. */
  async get(path: string): Promise<unknown> {
    return (await this.#ask(path, ({ status, body }) => status === 200 && body !== undefined)).body;
  }

  /** The text of /readyz, which lists the checks that fail. A server need not have it, or let this user see it. */
  async readiness(): Promise<string> {
    const { bytes } = await this.#ask("/readyz", (answer) => answer !== NO_ANSWER && answer.status !== 401);
    return bytes?.toString() ?? "";
  }

  async #ask(path: string, isFinal: (answer: Answer) => boolean): Promise<Answer> {
    for (let attempt = 1; ; attempt++) {
      const isNewLogin = this.#login === undefined;
      const login = (this.#login ??= await logIn(this.target, this.timeoutMs));
      const answer = await this.#send(login, path).catch((error: unknown) => {
        // A load balancer drops connections whenever an API server behind it restarts.
        const mayPass = error instanceof PullError && error.code === "unreachable";
        if (mayPass && attempt < MAX_ATTEMPTS_WHEN_FAILING) return NO_ANSWER;
        throw error;
      });
      if (isFinal(answer)) return answer;
      if (answer.status === 401) {
        if (isNewLogin) throw this.#expired();
        // A short-lived token can run out in mid-pull, with its successor already waiting.
        this.#login = undefined;
        continue;
      }
      const seconds = secondsToWait(answer, attempt);
      if (attempt >= attemptsFor(answer) || seconds > MAX_RETRY_AFTER_SECONDS)
        throw this.#refusal(answer, login);
      await sleep(seconds * 1000, undefined, { signal: this.signal });
    }
  }

  async #send({ server, options }: Login, path: string): Promise<Answer> {
    const timeout = AbortSignal.timeout(this.timeoutMs);
    const signal = AbortSignal.any([timeout, this.signal]);
    const headers = {
      ...options.headers,
      accept: "application/json",
      "user-agent": `skewscope/${packageJson.version}`,
      // A load balancer may pass a request to a server that is still starting. OpenShift's then answers 429.
      "x-openshift-internal-if-not-ready": "reject",
    };
    try {
      const request = (server.startsWith("https:") ? https : http).get(server + path, {
        ...options,
        headers,
        signal,
      });
      // A request that is still waiting for its proxy does not notice the signal by itself, and fails later.
      request.on("error", () => {});
      const [response] = (await once(request, "response", { signal })) as [IncomingMessage];
      const sent = await buffer(response);
      const gzipped = response.headers["content-encoding"] === "gzip";
      const bytes = gzipped ? await promisify(gunzip)(sent, { maxOutputLength: MAX_PAGE_BYTES }) : sent;
      return {
        status: response.statusCode ?? 0,
        retryAfter: response.headers["retry-after"],
        body: parseJson(bytes),
        bytes,
      };
    } catch (error) {
      this.signal.throwIfAborted();
      if (!timeout.aborted) throw connectionFailure(error, originOf(server));
      throw new PullError("timeout", `${originOf(server)} did not answer within ${this.timeoutMs / 1000} s.`);
    }
  }

  #expired(): PullError {
    const advice =
      "context" in this.target.login
        ? `Log in again with \`oc login\`, or renew the credentials in ${this.target.login.files[0]}. The next pull reads them.`
        : "Check that the pod's service account still exists.";
    return new PullError("login_expired", `The login has expired or was revoked (401). ${advice}`);
  }

  #refusal({ status, body }: Answer, { options }: Login): StatusError {
    if (status === 200) return new StatusError(status, "the answer is not JSON");
    const { kind, message } = (body ?? {}) as { kind?: unknown; message?: unknown };
    const said =
      kind === "Status" && typeof message === "string" ? message : (http.STATUS_CODES[status] ?? "");
    // A gateway may quote the request that it refused.
    const token = (options.headers as Record<string, string>).Authorization?.replace("Bearer ", "");
    const safe = maskSecrets(token ? said.replaceAll(token, "[token]") : said);
    return new StatusError(status, `${status} ${safe.slice(0, 400)}`);
  }
}
