import { writeFileSync } from "node:fs";

/** Each context gets a cluster and a user of its own name. The first is the current one. */
export function writeKubeconfig(file: string, contexts: { name: string; cluster: object; user?: object }[]) {
  const config = {
    apiVersion: "v1",
    kind: "Config",
    "current-context": contexts[0]?.name,
    clusters: contexts.map(({ name, cluster }) => ({ name, cluster })),
    users: contexts.map(({ name, user = {} }) => ({ name, user })),
    contexts: contexts.map(({ name }) => ({ name, context: { cluster: name, user: name } })),
  };
  writeFileSync(file, JSON.stringify(config, null, 2), { mode: 0o600 });
  return file;
}
