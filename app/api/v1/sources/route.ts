import { ApiError } from "@/lib/api/endpoint";
import * as api from "@/lib/api/endpoints/sources";
import { removeSource } from "@/lib/history/decisions";
import { route } from "@/lib/server/http/route";
import { describeSource, requireSource } from "@/lib/server/http/sources";
import * as store from "@/lib/store/sources";

export const GET = route(api.listSources, async (_, { db }) => ({
  items: (await store.listSources(db)).map(describeSource),
}));

export const DELETE = route(api.removeSource, async ({ query: { name }, caller }, { db }) => {
  if (requireSource(await store.listSources(db), name).configured)
    throw new ApiError(409, "configured", "Take this source out of the server's configuration first.");
  return { name, retired: await removeSource(db, name, caller.name) };
});
