import type { TokenView } from "@millrace/sdk/api";
import { type Command, Option } from "commander";
import { Collection } from "./client/collection.ts";
import { addGrants, GRANT_COLUMNS, grantFields, ROLES } from "./grant-options.ts";
import { toSecond } from "./output/table.ts";
import { note, print } from "./output/terminal.ts";

type Issued = TokenView & { token: string };

export function registerTokens(program: Command): void {
  const tokens = new Collection<TokenView>(program, "tokens", "list, inspect, make, rotate and revoke tokens", {
    thing: "token",
    key: "id",
  });

  function report(issued: Issued): void {
    tokens.report(issued, () => {
      note(`This is token ${issued.id}, with the role ${issued.role}. It is not shown again.`);
      print(issued.token);
    });
  }

  tokens.addList(
    "list the tokens, without their values; the node's own admin token is not among them",
    {
      id: (token) => token.id,
      name: (token) => token.name,
      ...GRANT_COLUMNS,
      created: (token) => toSecond(token.createdAt),
      expires: (token) => toSecond(token.expiresAt),
    },
    { short: true },
  );

  tokens.addShow("show a token, without its value", (token) => ({
    Id: token.id,
    Name: token.name,
    ...grantFields(token),
    Created: token.createdAt,
    Expires: token.expiresAt,
  }));

  addGrants(
    tokens.command.command("create <name>"),
    new Option("--role <role>", "what it may do").choices(ROLES).makeOptionMandatory(),
  )
    .description("make a token, and print it")
    .option("--expires-in <duration>", "such as 90d (default: never)")
    .action(async (name: string, options: object) => report(await tokens.client.post("/tokens", { name, ...options })));

  tokens
    .verb("rotate", "give a token a new value, and print it; the old one ends at once")
    .action(async (id: string) => report(await tokens.client.post(`${tokens.pathOf(id)}/rotate`)));

  tokens
    .verb("revoke", "revoke a token")
    .alias("delete")
    .action(async (id: string) => {
      await tokens.client.delete(tokens.pathOf(id));
      tokens.report({ id, revoked: true }, `Revoked token ${id}.`);
    });
}
