import { readFile } from "node:fs/promises";
import path from "node:path";
import { load, YAMLException } from "js-yaml";
import { z } from "zod";
import { listOf, name, text } from "@/lib/capture/kinds/fields";
import { describeIssue } from "@/lib/capture/root-builder";
import { PullError } from "./pull-error";

const word = z.string().nullish();
const words = z.array(z.string()).nullish();

const cluster = z.looseObject({
  server: text,
  "proxy-url": text,
  "disable-compression": z.boolean().nullish(),
  extensions: z.array(z.looseObject({ name: word })).nullish(),
});

const user = z.looseObject({
  tokenFile: text,
  exec: z.looseObject({ command: name, provideClusterInfo: z.boolean().nullish() }).nullish(),
  "auth-provider": z.looseObject({ name: word, config: z.looseObject({}).nullish() }).nullish(),
  as: word,
  "as-uid": word,
  "as-groups": words,
  "as-user-extra": z.record(z.string(), words).nullish(),
});

export type Cluster = z.output<typeof cluster>;
export type User = z.output<typeof user>;

// Only what is needed to choose a context, and what the client library would drop. It reads the rest.
const kubeconfigSchema = z.object({
  "current-context": text,
  clusters: listOf({ name, cluster }),
  contexts: listOf({ name, context: z.object({ cluster: text, user: text }) }),
  users: listOf({
    name,
    user: user.nullish(),
  }),
});

export type KubeconfigFile = z.output<typeof kubeconfigSchema> & { path: string };
type Entry<List extends "clusters" | "users" | "contexts"> = NonNullable<KubeconfigFile[List]>[number];
export type ContextEntry = Entry<"contexts">;

export async function readKubeconfig(file: string): Promise<KubeconfigFile> {
  let document: unknown;
  try {
    document = load(await readFile(file, "utf8"));
  } catch (error) {
    // The parser's own message quotes the lines around the fault, which may hold a token.
    const cause =
      error instanceof YAMLException
        ? `it is not valid YAML${error.mark ? ` at line ${error.mark.line + 1}` : ""}`
        : (error as Error).message;
    throw new PullError("bad_kubeconfig", `Cannot read the kubeconfig ${file}: ${cause}.`);
  }
  const parsed = kubeconfigSchema.safeParse(document);
  if (parsed.success) return { ...parsed.data, path: file };
  throw new PullError("bad_kubeconfig", `${file} is not a kubeconfig. ${describeIssue(parsed.error)}`);
}

/** A context's cluster or user, with the folder that its relative paths start from. Its own file comes first. */
export function findEntry<List extends "clusters" | "users">(
  files: KubeconfigFile[],
  list: List,
  entryName: string | undefined,
): (Entry<List> & { folder: string }) | undefined {
  for (const file of files) {
    const entry = (file[list] as Entry<List>[] | undefined)?.find((each) => each.name === entryName);
    if (entry) return { ...entry, folder: path.dirname(path.resolve(file.path)) };
  }
  return undefined;
}
