// A kubeconfig's `as` fields. The client library sends only the user, and so would ask as someone with other rights.
import { PullError } from "./pull-error";
import type { User } from "./kubeconfig-file";

/** Node.js writes each character of a header as one byte. */
const inUtf8 = (value: string): string => Buffer.from(value).toString("latin1");

/** The API server lowers the case of a header's name, and then decodes it as a URL's path. */
const inName = (key: string): string =>
  encodeURIComponent(key).replace(/[()]/g, (each) => (each === "(" ? "%28" : "%29"));

export function impersonationHeaders(user: User, source: string): Record<string, string[]> {
  const extras = Object.entries(user["as-user-extra"] ?? {});
  const headers: [string, string[]][] = [
    ["Impersonate-Uid", user["as-uid"] ? [user["as-uid"]] : []],
    ["Impersonate-Group", user["as-groups"] ?? []],
    ...extras.map(([key, values]): [string, string[]] => [`Impersonate-Extra-${inName(key)}`, values ?? []]),
  ];
  const given = headers.filter(([, values]) => values.length > 0);
  if (user.as) given.push(["Impersonate-User", [user.as]]);
  else if (given.length > 0)
    throw new PullError(
      "bad_kubeconfig",
      `The user of "${source}" has as-uid, as-groups or as-user-extra, which need \`as\` too.`,
    );
  return Object.fromEntries(given.map(([name, values]) => [name, values.map(inUtf8)]));
}
