import { ApiError } from "@/lib/api/endpoint";
import * as api from "@/lib/api/endpoints/acknowledgements";
import { rankFleet } from "@/lib/server/analysis/refresh";
import { route } from "@/lib/server/http/route";
import { addAcknowledgement, findAcknowledgement, listAcknowledgements } from "@/lib/store/acknowledgements";
import { LATEST } from "@/lib/store/fleet/tables";

export const GET = route(api.listAcknowledgements, ({ query }, { db }) => listAcknowledgements(db, query));

export const POST = route(api.acknowledge, async ({ body, caller }, services) => {
  const days = (Date.parse(body.until) - Date.now()) / 86_400_000;
  if (days <= 0 || days > api.MOST_DAYS)
    throw new ApiError(400, "bad_request", 'The value of "until" must be between now and a year from now.');
  // "Worse" is measured from the rows as they are now, so they must be by today's rules.
  await rankFleet(services, LATEST);
  const id = await addAcknowledgement(services.db, { ...body, by: caller.name });
  const made = id && (await findAcknowledgement(services.db, id));
  if (made) return made;
  throw new ApiError(404, "not_found", "The fleet has no such finding now, so nothing was acknowledged.");
});
