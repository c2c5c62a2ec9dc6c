import type { Build } from "@/lib/mcs-hash/builds";
import type { GoDialect } from "@/lib/mcs-hash/go-json";
import { Checkout } from "./checkout";
import { loadGoParser } from "./go-file";
import { GoModule, SourceCache } from "./go-module";
import { readHashFunction } from "./read-hash-function";
import { readLayout } from "./read-layout";
import { Refusal } from "./refusal";

/** The builder image decides how JSON is written. go.mod only sets the oldest Go that may be used. */
function readDialect(checkout: Checkout): GoDialect {
  const minors = ["go.mod", "Dockerfile"]
    .flatMap((path) => checkout.list(path))
    .flatMap((file) => [...checkout.read(file).matchAll(/(?:^go |^FROM .*golang[-:])1\.(\d+)/gm)])
    .map(([, minor]) => Number(minor));
  if (minors.length === 0) throw new Refusal("Neither go.mod nor Dockerfile names a Go version.");
  return { shortEscapes: Math.max(...minors) >= 22, omitzero: Math.max(...minors) >= 24 };
}

function readBuild(directory: string, ref: string, cache: SourceCache): Build {
  const checkout = new Checkout(directory, ref);
  const module = new GoModule(checkout, cache);
  const [commit, tags] = [checkout.commit.slice(0, 12), checkout.tags()];
  const isBranch = /^[a-z][\w./-]*$/i.test(ref) && !tags.includes(ref) && !checkout.commit.startsWith(ref);
  return {
    id: tags[0] ?? commit,
    date: checkout.date(),
    layout: readLayout(module),
    ...readHashFunction(module),
    ...readDialect(checkout),
    tags,
    ...(isBranch && { branches: [ref] }),
    releases: /(?:^|\/)release-(\d+\.\d+)$/.exec(ref)?.slice(1) ?? [],
    commits: [commit],
  };
}

/** Reads one build per ref from a clone of openshift/hypershift. Throws Refusal. */
export async function readBuilds(directory: string, refs: string[]): Promise<Build[]> {
  const cache = new SourceCache(await loadGoParser());
  return refs.map((ref) => readBuild(directory, ref, cache));
}
