import * as api from "@/lib/api/endpoints/decisions";
import { restoreSource, retireSource } from "@/lib/history/decisions";
import { listQuietSources } from "@/lib/history/standing";
import { answerDecision } from "@/lib/server/http/decisions";
import { route } from "@/lib/server/http/route";

export const GET = route(api.listQuietSources, async (_, { db }) => ({ items: await listQuietSources(db) }));

export const POST = route(api.retireSource, ({ body: { name, note }, caller }, services) =>
  answerDecision(services, retireSource(services.db, name, { by: caller.name, note })),
);

export const DELETE = route(api.restoreSource, ({ query }, services) =>
  answerDecision(services, restoreSource(services.db, query.name)),
);
