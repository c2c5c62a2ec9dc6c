import { ApiError } from "@/lib/api/endpoint";
import * as api from "@/lib/api/endpoints/sources";
import type { CoverageState } from "@/lib/capture/capture";
import * as store from "@/lib/store/sources";
import { route } from "../route";

/** Earlier than any scheduled pull, which puts it at the head of the queue. */
const BEFORE_ALL_OTHERS = new Date(0);

function describeSuccess(success: store.PullSuccess): api.SourceInfo["lastSuccess"] {
  const { capturedAt, seconds, objects, coverage, hostedClusterIds } = success;
  const kindsThatAre = (wanted: CoverageState): string[] =>
    Object.entries(coverage).flatMap(([kind, state]) => (state === wanted ? kind : []));
  return {
    capturedAt,
    seconds,
    objects,
    hostedClusters: hostedClusterIds.length,
    forbidden: kindsThatAre("forbidden"),
    unreadable: kindsThatAre("unreadable"),
  };
}

function describe({ overdue, lastSuccess, ...source }: store.Source): api.SourceInfo {
  const now = new Date().toISOString();
  const queued = source.configured && source.nextPullAt <= now;
  return {
    ...source,
    queued,
    nextPullAt: queued ? now : source.nextPullAt,
    lastSuccess: lastSuccess && describeSuccess(lastSuccess),
  };
}

function named(sources: store.Source[], name: string): store.Source {
  const source = sources.find((each) => each.name === name);
  if (source) return source;
  throw new ApiError(
    404,
    "not_found",
    "No source has this name. Sources come only from the server's configuration.",
  );
}

export const sourceRoutes = [
  route(api.listSources, async (_, { db }) => ({ items: (await store.listSources(db)).map(describe) })),

  route(api.pullNow, async ({ body: { name } }, { db }) => {
    const sources = await store.listSources(db);
    if (name !== undefined && !named(sources, name).configured)
      throw new ApiError(409, "not_configured", "No running server has this source in its configuration.");
    const queued = sources
      .filter((each) => each.configured && (name === undefined || each.name === name || each.host === name))
      .map((each) => each.name);
    await store.pullNoLaterThan(db, queued, BEFORE_ALL_OTHERS);
    return { queued };
  }),

  route(api.removeSource, async ({ query: { name } }, { db }) => {
    if (named(await store.listSources(db), name).configured)
      throw new ApiError(409, "configured", "Take this source out of the server's configuration first.");
    await store.deleteSource(db, name);
    return { name };
  }),
];
