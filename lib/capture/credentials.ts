// Up to the last "@" of the word, because passwords hold "@" and "/" although a URL should escape them.
// An image reference also has an "@", before its digest.
const URL_CREDENTIALS = /:\/\/[^\s"]{1,1024}@(?!sha256:)/g;
// A message quotes a proxy that was written without a scheme. Its port tells it from a user such as oidc:ann@example.com.
const BARE_CREDENTIALS =
  /(?<=^|[\s"'=(])[^\s"'=(:/]{1,256}:(?!\/\/)[^\s"]{1,256}@(?!sha256:)(?=[\w.-]{1,253}:\d)/g;
const PROXY_FIELDS = ["httpProxy", "httpsProxy"];

export function withoutUrlCredentials(text: string): string {
  return text.replace(URL_CREDENTIALS, "://").replace(BARE_CREDENTIALS, "");
}

/** A copy of a configuration whose URLs keep their hosts and lose their user names and passwords. */
export function maskConfiguration(value: unknown, field = ""): unknown {
  if (typeof value === "string") {
    // A proxy may be written without a scheme, and its password may hold a space.
    return PROXY_FIELDS.includes(field)
      ? value.replace(/^(\w+:\/\/)?.*@/s, "$1")
      : withoutUrlCredentials(value);
  }
  if (Array.isArray(value)) return value.map((item) => maskConfiguration(item));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, maskConfiguration(item, key)]));
}
