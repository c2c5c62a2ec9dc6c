import { z } from "zod";
import type { Kind } from "@/lib/capture/kinds";
import type { Query } from "@/lib/capture/kinds/definition";
import { RootBuilder } from "@/lib/capture/root-builder";
import { type ApiClient, StatusError } from "./api-client";

const PAGE_SIZE = 500;
const MAX_RESTARTS = 3;

const pageSchema = z.object({
  metadata: z.object({ continue: z.string().optional() }),
  items: z.array(z.unknown()).nullable(),
});

export interface Listing {
  kind: Kind;
  /** Such as `/apis/apps/v1`. */
  base: string;
  plural: string;
  query: Query;
}

function collectionPath({ base, plural }: Listing, namespace: string | undefined): string {
  return namespace ? `${base}/namespaces/${namespace}/${plural}` : `${base}/${plural}`;
}

async function readPages(client: ApiClient, listing: Listing, onPage: OnPage): Promise<RootBuilder> {
  const { namespace, limit = PAGE_SIZE, ...selectors } = listing.query;
  const search = new URLSearchParams({ ...selectors, limit: String(limit) });
  const builder = new RootBuilder();
  builder.cover(listing.kind, "read");
  for (let count = 0; ;) {
    const page = pageSchema.safeParse(await client.get(`${collectionPath(listing, namespace)}?${search}`));
    if (!page.success) throw new StatusError(200, "the answer is not a list");
    for (const item of page.data.items ?? []) {
      const object = Object(item) as { metadata?: { name?: string; namespace?: string } };
      const source = `${collectionPath(listing, object.metadata?.namespace)}/${object.metadata?.name ?? ""}`;
      builder.add(listing.kind, object, source);
      count++;
    }
    onPage(count);
    // A page can be short, or empty, and still not be the last.
    if (!page.data.metadata.continue) return builder;
    search.set("continue", page.data.metadata.continue);
  }
}

/** Throws unless the server serves this list at present. */
export async function readOne(client: ApiClient, listing: Listing): Promise<void> {
  const { namespace, ...selectors } = listing.query;
  await client.get(
    `${collectionPath(listing, namespace)}?${new URLSearchParams({ ...selectors, limit: "1" })}`,
  );
}

type OnPage = (objectsSoFar: number) => void;

/** Reduces each page as it arrives. If the continue token expires it starts afresh, so the list is of one moment. */
export async function readList(client: ApiClient, listing: Listing, onPage: OnPage): Promise<RootBuilder> {
  for (let restarts = 0; ; restarts++) {
    try {
      return await readPages(client, listing, onPage);
    } catch (error) {
      const expired = error instanceof StatusError && error.status === 410;
      if (!expired || restarts === MAX_RESTARTS) throw error;
    }
  }
}
