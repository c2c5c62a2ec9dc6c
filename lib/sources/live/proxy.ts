// The client library knows only a kubeconfig's proxy-url. `oc` also reads the environment, by Go's rules.
import { BlockList, isIP } from "node:net";
import { PullError } from "./pull-error";

const NEVER_PROXIED = ["localhost", "127.0.0.0/8", "::1/128"];

function inSubnet(host: string, subnet: string): boolean {
  const [, network = "", bits] = /^(.+)\/(\d+)$/.exec(subnet) ?? [];
  const version = isIP(host);
  if (version === 0 || isIP(network) !== version || !(Number(bits) <= (version === 4 ? 32 : 128)))
    return false;
  const family = version === 4 ? "ipv4" : "ipv6";
  const list = new BlockList();
  list.addSubnet(network, Number(bits), family);
  return list.check(host, family);
}

function isExempt(url: URL, rule: string): boolean {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  if (rule.includes("/")) return inSubnet(host, rule);
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  const domain = rule.replace(/^\*\./, ".");
  const suffix = domain.startsWith(".") ? domain : `.${domain}`;
  return (
    rule === "*" || [host, `${url.hostname}:${port}`].some((each) => each === domain || each.endsWith(suffix))
  );
}

/** Go always leaves the server's name to a SOCKS proxy. The library does so only for socks5h. */
export function forLibrary(proxy: string, source: string): string {
  if (/^(https?|socks\w*):\/\//i.test(proxy)) return proxy.replace(/^socks5:/i, "socks5h:");
  throw new PullError(
    "bad_kubeconfig",
    `The proxy-url or HTTPS_PROXY of "${source}" is not an http://, https:// or socks5:// URL.`,
  );
}

export function proxyFromEnvironment(url: URL, env: Record<string, string | undefined>): string | undefined {
  const read = (name: string): string => env[name] || env[name.toLowerCase()] || "";
  const proxy = read(url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY");
  const rules = [...NEVER_PROXIED, ...read("NO_PROXY").toLowerCase().split(",")].map((rule) => rule.trim());
  if (!proxy || rules.some((rule) => rule !== "" && isExempt(url, rule))) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}
