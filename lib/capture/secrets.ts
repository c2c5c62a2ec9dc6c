// Masks secrets in free text, such as a condition's message. It errs towards masking, and masking twice changes nothing.
// Every pattern is bounded or cannot backtrack far, so the time is linear.

const MASK = "***";

/** "://", also as JSON and a query write it. */
const AUTHORITY_START = /(:(?:\\*\/){2}|%3A%2F%2F)/i;
/** An image reference has an "@" too, before its digest. */
const AT_HOST = /(?:@|%40)(?!sha(?:256|512)[:%])(?=[\w[])/gi;
const HOST_AND_PORT = /^(?:[\w.-]{1,253}|\[[\da-f:]{2,39}\]):\d/i;
/** A name and a colon, and then what is no port. */
const USER = /^[^\s/:"'[\]]{0,256}(?::|%3A)(?!\d{1,5}(?![^\s/\\"'`:;,.)\]?])|[\s"']\s|\s|$)/i;
const LONGEST_USERINFO = 1024;
const LONGEST_WITH_SPACES = 160;

/** Where the host starts. People leave spaces, quotes, "/" and "@" unescaped in a password, and Go prints it as typed. */
function hostStart(authority: string): number {
  const line = authority.slice(0, LONGEST_USERINFO).split("\n", 1)[0] ?? "";
  const starts = [...line.matchAll(AT_HOST)].map((at) => at.index + at[0].length);
  const inWord = starts.filter((start) => !/[\s"]/.test(line.slice(0, start))).at(-1) ?? 0;
  const near = starts.filter((start) => start <= LONGEST_WITH_SPACES);
  const withPort = near.findLast((start) => HOST_AND_PORT.test(line.slice(start)));
  if (USER.test(line)) return Math.max(inWord, withPort ?? near.at(-1) ?? 0);
  // The first release removed a password only up to an "@" in it.
  return withPort && !/[/"]|[:,;] /.test(line.slice(0, withPort)) ? withPort : inWord;
}

/** After another scheme, as in `docker://nginx:latest`, a name and a colon are no user. */
const PROXY_SCHEME = /(?:https?|socks5h?)$/i;

function withoutUserinfo(text: string, passwords: Set<string>): string {
  const parts = text.split(AUTHORITY_START).map((part, index, all) => {
    if (index === 0 || index % 2 === 1) return part;
    const start = hostStart(part);
    passwords.add(/:(.*)@$/.exec(part.slice(0, start))?.[1] ?? "");
    const rest = part.slice(start);
    // Go cuts a URL at a "#" before it complains, which leaves the start of a password where a port would be.
    const isCutPassword = PROXY_SCHEME.test(all[index - 2] ?? "") && USER.test(rest);
    return isCutPassword ? rest.replace(/^([^:\s/]*:)[^\s"'\\]+/, `$1${MASK}`) : rest;
  });
  return parts.join("");
}

const AT = String.raw`@(?!sha(?:256|512):)`;
/** Who was refused, as the API server (`User "oidc:ann@example.com"`), AWS and Google name them. None has a port. */
const NO_IDENTITY = String.raw`(?:(?<![Uu]ser \\{0,8}["']?)(?!arn:aws|serviceAccount:)|(?=[^\s"]{1,256}@[\w.-]{1,253}:\d))`;
/** A proxy written without a scheme. */
const BARE_USERINFO = [
  String.raw`(?<=["'=])[\w.\\-]{1,64}:(?![\s/]|\\+/)((?:(?!"[,:]? )[^\n]){1,128})${AT}(?=[\w.-]{1,253}(?::\d|\\*["']))`,
  String.raw`(?<=^|[\s"'=(])[^\s"'=(:/]{1,256}:(?!\\*/\\*/)([^\s"]{1,256})${AT}(?=[\w[])`,
].map((pattern) => new RegExp(NO_IDENTITY + pattern, "g"));

/** What Go's URL parser and dialler repeat of a password. */
const PIECES = [
  // What is left of a URL that it cut at a "#", unless that is a host.
  /(?<=parse \\{0,8}"\w{1,16}:(?:\\{0,8}\/){2})(?![\w-]{1,63}(?:\.[\w.-]{1,253}|:\d{1,5})(?::\d{1,5})?[/\\"])[^\n]{1,256}?(?=\\*": )/g,
  /(?<=invalid port \\{0,8}":)[^\n]{1,256}?(?=\\*" after host)/g,
  /(?<=invalid URL escape \\{0,8}")%[^\n]{0,2}?(?=\\*")/g,
  /(?<=(?:lookup|address) tcp\/)[^\n]{1,256}?(?=: (?:unknown port|Servname))/g,
];

const QUERY = /(?<=[^\s?])\?(?=[\w.%[\]-]{1,64}(?:=|%3D))(?:[^\s"'\\]|\\+u0026)+/g;
/** Of the API server, the update service and registries. An `id` is a bug's or a cluster's. */
const HARMLESS_PARAMETER =
  /^(?:(?:timeout|timeoutSeconds|limit|watch|allowWatchBookmarks|resourceVersion|labelSelector|fieldSelector|verbose|arch|channel|version|scope|service)=|id=(?:\d{1,9}|[\da-f]{8}-[\da-f-]{27})$)/;

function maskQuery(query: string): string {
  const [, parameters = "", punctuation = ""] = /^\?(.*?)([:;,.)\]]{0,3})$/.exec(query) ?? [];
  const isHarmless = parameters.split(/&|\\+u0026/).every((each) => HARMLESS_PARAMETER.test(each));
  return isHarmless ? query : `?${MASK}${punctuation}`;
}

const SECRET_NAME = String.raw`(?:password|passwd|passphrase|passwordHash|token|secret|credentials?|signature|\bsig|auth|dockerconfigjson|(?:api|access|account|private|secret)[_-]?key)`;
const QUOTE = String.raw`\\{0,8}"`;

/** The first group stays. */
const SECRETS = [
  // A quoted Ignition config or a key has no end that can be trusted.
  /(\{\s{0,8}\\{0,8}"ignition\\{0,8}":)[^]+/g,
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)[^]+/g,
  /\b(data:[\w/+;=.-]{0,80},)[^\s"\\]+/g,
  /(\bAuthorization\\{0,8}"?[:=] ?\[?\\{0,8}"?(?:Bearer|Basic|Token|Negotiate) )[^\s"'\\\]]+/gi,
  // Not "bearer token" or "Basic authentication".
  /\b((?:[Bb]earer|Basic) )(?![A-Za-z][a-z]*\b(?![~+/=_-]|\.\w))[\w~+/=.-]{8,}/g,
  // curl's options, where a port or a numeric group is no password.
  /((?:^|\s)(?:-[uU] ?|--(?:proxy-)?user[ =])\\{0,8}["']?[^\s:"'\\]{1,256}:)(?!\d{1,5}(?![^\s"'\\]))[^\s"'\\]+/g,
  /\b(sha256~)[\w-]{20,}/g,
  /()\beyJ[\w-]{8,}(?:\.[\w-]+){0,4}/g,
  new RegExp(String.raw`((?:${SECRET_NAME}|contents)${QUOTE}: ?${QUOTE})(?:[^"\\]|\\+[^"\\])+`, "gi"),
  new RegExp(
    String.raw`((?:${SECRET_NAME}(?: = |[=:]|': )|password: )(?:${QUOTE}|'))[^\s"'\\][^"'\\\n]*`,
    "gi",
  ),
  // As Go prints a struct or a map, and as YAML, INI and headers have it. "token: " is also followed by an error,
  // and "secret: " by a Secret's name, so the value must have a digit and no sign that a URL or a path has.
  new RegExp(
    String.raw`((?<![\w./-])(?!secret:)[\w-]{0,40}?${SECRET_NAME}(?:: ?| = ))(?![a-z-]+-\d\b)(?=[\w~+/=.-]{0,200}\d)[a-z\d][\w~+/=.-]{4,}(?=[\s\]},;"'\\]|$)`,
    "gi",
  ),
  new RegExp(
    String.raw`(${SECRET_NAME}=|(?<!\b(?:or|and|invalid|incorrect) |/)password: |--password |--token |--creds )[^\s"'\\]+`,
    "gi",
  ),
];

/** Base64 has both cases and digits, which a digest or a path seldom has over such a length. */
const LONG_WORD = /[A-Za-z\d+/]{64,}={0,2}/g;
const isEncoded = (word: string): boolean =>
  /[A-Z]/.test(word) && /[a-z]/.test(word) && /\d/.test(word) && word.split("/").length < word.length / 16;

/** Shorter ones would mask ordinary words. */
const SHORTEST_REPEAT = 6;

export function maskSecrets(text: string): string {
  const passwords = new Set<string>();
  let masked = withoutUserinfo(text, passwords);
  for (const pattern of BARE_USERINFO)
    masked = masked.replace(pattern, (_, password: string) => (passwords.add(password), ""));
  for (const pattern of PIECES) masked = masked.replace(pattern, (piece) => (passwords.add(piece), MASK));
  for (const password of passwords)
    if (password.length >= SHORTEST_REPEAT) masked = masked.replaceAll(password, MASK);
  for (const pattern of SECRETS) masked = masked.replace(pattern, `$1${MASK}`);
  return masked.replace(QUERY, maskQuery).replace(LONG_WORD, (word) => (isEncoded(word) ? MASK : word));
}
