import { Command, Option } from "commander";
import { createToken as tokenRoute } from "@/lib/api/endpoints/access";
import { describeIssue } from "@/lib/capture/root-builder";
import { printable } from "@/lib/report/render-text";
import { addAuditEvent } from "@/lib/store/audit";
import type { Database } from "@/lib/store/tables";
import { createToken, listTokens, revokeToken, type Token } from "@/lib/store/tokens";
import { dataDirOption, formatOption } from "../options";
import { printJson } from "../terminal";

const BY = { who: "operator", via: "command line" };

async function withStore(options: object, use: (db: Database) => Promise<void>): Promise<void> {
  const { parseStoreSettings } = await import("@/lib/server/settings");
  const { openStore, openStoreAsItIs } = await import("@/lib/store/open");
  const location = parseStoreSettings(options, process.env);
  // A token in a new, empty store would look fine and work nowhere, so this first refuses one that is not there.
  await (await openStoreAsItIs(location)).destroy();
  const db = await openStore(location);
  await use(db).finally(() => db.destroy());
}

const create = new Command("create")
  .description("make a token, and print it once")
  .argument("<name>", "what it is for; the audit log shows this")
  .addOption(
    new Option("--role <role>", "an editor also uploads, pulls and deletes")
      .choices(["reader", "editor"])
      .default("reader"),
  )
  .option("--days <number>", "expire after this long; never by default", Number)
  .action(async (name: string, options: { role: string; days?: number }) => {
    const { data, error } = tokenRoute.body.safeParse({ name, role: options.role, days: options.days });
    if (error) throw new Error(describeIssue(error));
    await withStore(options, async (db) => {
      const { id, secret } = await createToken(db, { ...data, createdBy: BY.who });
      await addAuditEvent(db, { ...BY, action: "create token", route: "skewscope token create", target: id });
      console.error(`Made the ${data.role} token ${id}. It cannot be shown again.`);
      console.log(secret);
    });
  });

function line({ id, role, state, expiresAt, lastUsedAt, name }: Token): string[] {
  return [
    id,
    role,
    state,
    expiresAt?.slice(0, 10) ?? "never",
    lastUsedAt?.slice(0, 10) ?? "never",
    printable(name),
  ];
}

const list = new Command("list")
  .description("list the tokens, without their secrets")
  .addOption(formatOption("text", "json"))
  .action((options: { format: string }) =>
    withStore(options, async (db) => {
      const tokens = await listTokens(db);
      if (options.format === "json") return printJson(tokens);
      for (const cells of [["ID", "ROLE", "STATE", "EXPIRES", "LAST USED", "NAME"], ...tokens.map(line)])
        console.log(
          cells
            .map((cell) => cell.padEnd(14))
            .join("")
            .trimEnd(),
        );
    }),
  );

const revoke = new Command("revoke")
  .description("stop a token from working, at once")
  .argument("<id>", "from `token list`")
  .action((id: string, options: object) =>
    withStore(options, async (db) => {
      if (!(await revokeToken(db, id)))
        throw new Error(`There is no token ${id}. \`token list\` shows the ids.`);
      await addAuditEvent(db, { ...BY, action: "revoke token", route: "skewscope token revoke", target: id });
      console.log(`Revoked ${id}.`);
    }),
  );

export const token = new Command("token")
  .summary("manage API tokens")
  .description(
    "Manage API tokens in a server's store: its --data-dir, or DATABASE_URL. The server may be running.",
  );
for (const command of [create, list, revoke]) token.addCommand(command.addOption(dataDirOption()));
