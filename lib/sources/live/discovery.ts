import { z } from "zod";
import { type ApiClient, StatusError } from "./api-client";
import { PullError } from "./pull-error";

const version = z.object({ version: z.string().regex(/^[a-z0-9-]+$/) });
const groupList = z.object({
  groups: z.array(
    z.object({ name: z.string(), versions: z.array(version), preferredVersion: version.optional() }),
  ),
});
const resourceList = z.object({ resources: z.array(z.object({ name: z.string() })).nullish() });

/** In the answer of /readyz, a check that fails only until the server has started. */
const STARTING = /^\[-\](?:poststarthook\/|informer-sync|autoregister-completion)/m;

/** Until it has started, a server leaves out API groups and forbids lists. One that is unready for another reason is read. */
export async function refuseIfStarting(client: ApiClient): Promise<void> {
  if (STARTING.test(await client.readiness()))
    throw new PullError("server_error", `${client.target.server} is still starting.`);
}

/** Which version of each API group serves a resource. It remembers each answer. */
export class Discovery {
  readonly #resources = new Map<string, unknown>();

  private constructor(
    readonly client: ApiClient,
    readonly groups: z.output<typeof groupList>["groups"],
  ) {}

  /** The first requests of a pull, and so the test of the address and the login. */
  static async start(client: ApiClient): Promise<Discovery> {
    const { server } = client.target;
    await refuseIfStarting(client);
    const answer = await client.get("/apis").catch((error: unknown) => {
      if (!(error instanceof StatusError)) throw error;
      if (error.status !== 403)
        throw new PullError("server_error", `${server} did not list its APIs: ${error.message}`);
      if (!error.message.includes("system:anonymous")) throw new PullError("forbidden", error.message);
      throw new PullError("login_expired", "This context is not logged in. Log in with `oc login`.");
    });
    const parsed = groupList.safeParse(answer);
    if (!parsed.success) throw new PullError("server_error", `${server} is not a Kubernetes API server.`);
    return new Discovery(client, parsed.data.groups);
  }

  /** Such as `/apis/apps/v1`, or nothing if the resource is not installed. */
  async basePathOf({ group, plural }: { group: string; plural: string }): Promise<string | undefined> {
    if (group === "") return "/api/v1";
    const { preferredVersion, versions = [] } = this.groups.find(({ name }) => name === group) ?? {};
    // The preferred version is the group's, and need not hold every one of its resources.
    for (const each of preferredVersion ? [preferredVersion, ...versions] : versions) {
      const base = `/apis/${group}/${each.version}`;
      if (!this.#resources.has(base)) this.#resources.set(base, await this.client.get(base));
      const parsed = resourceList.safeParse(this.#resources.get(base));
      if (!parsed.success) throw new StatusError(200, `${base} is not a list of resources`);
      if (parsed.data.resources?.some(({ name }) => name === plural)) return base;
    }
    return undefined;
  }
}
