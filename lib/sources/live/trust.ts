// Which certificates a pull trusts, by the rules of Go, which `oc` is written in.
import { readdir, readFile } from "node:fs/promises";
import type { RequestOptions } from "node:https";
import path from "node:path";
import tls from "node:tls";

/** Go reads the first of these files that exists, and every file in these folders. */
const SYSTEM_FILES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/pki/tls/cacert.pem",
  "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
  "/etc/ssl/cert.pem",
];
const SYSTEM_FOLDERS = ["/etc/ssl/certs", "/etc/pki/tls/certs"];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[\w+/=\s]+-----END CERTIFICATE-----/g;

const textOf = (file: string): Promise<string> => readFile(file, "latin1").catch(() => "");

async function textsIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  const texts = [];
  for (const name of names) texts.push(await textOf(path.join(folder, name)));
  return texts;
}

/** Node.js by itself trusts only its own list and NODE_EXTRA_CA_CERTS. Those count too. */
async function systemAuthorities(env: NodeJS.ProcessEnv): Promise<string[]> {
  const bundles = await Promise.all((env.SSL_CERT_FILE ? [env.SSL_CERT_FILE] : SYSTEM_FILES).map(textOf));
  const folders = env.SSL_CERT_DIR ? env.SSL_CERT_DIR.split(path.delimiter) : SYSTEM_FOLDERS;
  const texts = [
    bundles.find(Boolean) ?? "",
    ...(await Promise.all(folders.map(textsIn))).flat(),
    await textOf(env.NODE_EXTRA_CA_CERTS ?? ""),
    // The keychain of macOS and the store of Windows, which Node.js can read from 22.15 on.
    ...((tls as { getCACertificates?: (type: string) => string[] }).getCACertificates?.("system") ?? []),
    ...tls.rootCertificates,
  ];
  return [...new Set(texts.flatMap((text) => text.match(CERTIFICATE) ?? []))];
}

/** Any certificate that is named as an authority ends a chain, be it an intermediate or the server's own. */
export async function secureContextOf(
  { ca, cert, key }: Pick<RequestOptions, "ca" | "cert" | "key">,
  besidesSystem: RequestOptions["ca"] = [],
): Promise<tls.SecureContext> {
  const options = {
    ca: ca ?? [await systemAuthorities(process.env), besidesSystem].flat(),
    cert,
    key,
    allowPartialTrustChain: true,
  };
  return tls.createSecureContext(options);
}
