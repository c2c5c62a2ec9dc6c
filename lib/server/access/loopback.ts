import { isIPv4 } from "node:net";

/** Takes an address to listen on, or a URL's host name. */
export function isLoopback(host: string): boolean {
  return ["localhost", "::1", "[::1]"].includes(host) || (isIPv4(host) && host.startsWith("127."));
}
