import fc from "fast-check";
import { expect, test } from "vitest";
import { maskSecrets } from "./secrets";

const quoted = (text) => JSON.stringify(text);

/** As net/url and its callers word it. The URL is cut at a "#", and the authority at a "/" or "?". */
function goError(url) {
  const parsed = url.split("#")[0];
  const port = /^(?:\w+:\/\/)?[^:]*(:[^/?@]*)(?:[/?]|$)/.exec(parsed)?.[1];
  const why = port ? `invalid port ${quoted(port)} after host` : "net/url: invalid userinfo";
  return `proxyconnect: parse ${quoted(parsed)}: ${why}`;
}

const password = fc
  .array(fc.constantFrom(" ", "/", "@", '"', "'", "#", "?", ":", "%", "\\", "!", "$", "=", ""), {
    maxLength: 3,
  })
  .map((signs) => `Zq0${signs.map((sign, index) => `${sign}Zq${index + 1}`).join("")}`);
const wrappers = fc.constantFrom(
  (text) => text,
  (text) => `Node w-0 is reporting: ${quoted(text)}`,
  (text) => quoted({ error: quoted(text) }),
  (text) => text.replaceAll("/", "\\/"),
);

test("no piece of a proxy's password is left, however it is typed and quoted", () => {
  const hosts = fc.constantFrom("proxy.corp:3128", "proxy.corp", "10.0.0.1:80");
  const tellings = fc.constantFrom(goError, (url) => `invalid proxy address ${quoted(url)}`);
  fc.assert(
    fc.property(
      password,
      hosts,
      fc.constantFrom("http://", ""),
      tellings,
      wrappers,
      (secret, host, scheme, tell, wrap) => {
        // Without a scheme, Go takes the user for one, and names no port.
        fc.pre(scheme !== "" || tell !== goError);
        const masked = maskSecrets(wrap(tell(`${scheme}bob:${secret}@${host}`)));
        expect(masked).not.toContain("Zq");
        expect(maskSecrets(masked)).toBe(masked);
      },
    ),
    { seed: 1, numRuns: 3000 },
  );
});

test.each([
  ['parse "http://bob:Zq x@proxy:3128": invalid userinfo', 'parse "http://proxy:3128": invalid userinfo'],
  ['invalid port ":Zq" after host', 'invalid port ":***" after host'],
  ['invalid URL escape "%Zq"', 'invalid URL escape "***"'],
  ["dial tcp: lookup tcp/Zq: unknown port", "dial tcp: lookup tcp/***: unknown port"],
  ["HTTP_PROXY=bob:Zq@proxy failed", "HTTP_PROXY=proxy failed"],
  ["via http://bob:Zqsecret@proxy:1, refused Zqsecret", "via http://proxy:1, refused ***"],
  ["to=http%3A%2F%2Fbob%3AZq%40proxy%3A1", "to=http%3A%2F%2Fproxy%3A1"],
  ["http://left Zq@proxy:3128", "http://proxy:3128"],
  ["curl -u bob:2024!Zq failed", "curl -u bob:*** failed"],
  ["curl -u bob:Zq -sS failed", "curl -u bob:*** -sS failed"],
  ["ran \"curl --proxy-user 'bob:Zq' -k\"", "ran \"curl --proxy-user 'bob:***' -k\""],
  ["podman run --user 1000:1000 --user=bob:Zq", "podman run --user 1000:1000 --user=bob:***"],
  ["sent Bearer Zq0123456789 to the API", "sent Bearer *** to the API"],
  ['{"Authorization":["Basic abc"]}', '{"Authorization":["Basic ***"]}'],
  ["token sha256~Zq01234567890123456789 expired", "token sha256~*** expired"],
  ["bad eyJhbGciOiJSUzI1NiJ9.eyJzdWIi.Zq-_", "bad ***"],
  [
    'Get "https://s3.example/blob?X-Amz-Date=1&X-Amz-Signature=Zq": EOF',
    'Get "https://s3.example/blob?***": EOF',
  ],
  ["https://a.example/b?sv=1\\u0026sig=Zq: 403", "https://a.example/b?***: 403"],
  ['bad source "data:,%7B%22auths%22Zq" at $.storage', 'bad source "data:,***" at $.storage'],
  ["data:text/plain;charset=utf-8;base64,WnE= is short", "data:text/plain;charset=utf-8;base64,*** is short"],
  ['cannot parse {"ignition":{"version":"3.2.0"},"systemd":"Zq"}', 'cannot parse {"ignition":***'],
  ['{\\"auth\\":\\"Zq\\",\\"email\\":\\"x\\"}', '{\\"auth\\":\\"***\\",\\"email\\":\\"x\\"}'],
  ["login password=Zq failed", "login password=*** failed"],
  ["user bob:Zq@proxy:3128 was refused", "user proxy:3128 was refused"],
  ['v1.Auth{Username:"bob", Password:"Zq"}', 'v1.Auth{Username:"bob", Password:"***"}'],
  ["&{Username:bob Password:Zq1234}", "&{Username:bob Password:***}"],
  ["{'password': 'Zq'}", "{'password': '***'}"],
  ["X-Auth-Token: Zq0123 is old", "X-Auth-Token: *** is old"],
  ["aws_secret_access_key = Zq1/abc", "aws_secret_access_key = ***"],
  ["https://a.example/b?filter[x]=Zq", "https://a.example/b?***"],
  ["key -----BEGIN RSA PRIVATE KEY-----\nZq", "key -----BEGIN RSA PRIVATE KEY-----***"],
  [`payload ${"Zq0a".repeat(20)} is broken`, "payload *** is broken"],
])("%s is masked", (message, masked) => {
  expect(maskSecrets(message)).toBe(masked);
  expect(maskSecrets(masked)).toBe(masked);
});

test.each([
  'Get "https://api.example:6443/healthz?timeout=32s": denied for ann@example.com',
  'Get "https://[fd00::1]:6443/api": dial tcp [fd00::1]:6443: i/o timeout',
  "https://api.example: unreachable, so tell ops@example.com",
  `docker://quay.io/ocp/release:4.17.0-x86_64@sha256:${"0a".repeat(32)}: manifest unknown`,
  "pinging docker://registry.example:5000: unauthorized",
  'User "oidc:ann@example.com" cannot list pods',
  'secret "pull-secret" not found; failed to get token: context deadline exceeded',
  "initializing source docker://nginx:latest: toomanyrequests",
  "User: arn:aws:sts::123:assumed-role/admin/ann@example.com is not authorized",
  "serviceAccount:ci@shop.iam.gserviceaccount.com lacks compute.instances.create",
  'Get "https://api.example/graph?arch=amd64&id=8658e265-238d-4786-80e3-2b4de0184a5e&version=4.16.3": EOF',
  "no such secret: etcd-peer-master0, and no token: 401 Unauthorized",
  "invalid bearer token, or Basic authentication is required",
  "invalid username/password: unauthorized",
  "unit getty@tty1.service has failed at 2025-03-01T12:00:00Z",
  "0/3 nodes are available: 3 node(s) had untolerated taint {node-role.kubernetes.io/master: }",
])("%s stays", (message) => expect(maskSecrets(message)).toBe(message));
