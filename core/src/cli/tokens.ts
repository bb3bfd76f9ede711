import type { TokenView } from "@millrace/sdk/api";
import { type Command, Option } from "commander";
import { Client, pathOf } from "./client/client.ts";
import { clientCommand, listCommand } from "./client/options.ts";
import { addGrants, GRANT_COLUMNS, ROLES } from "./grant-options.ts";
import { printTable, toSecond } from "./output/table.ts";
import { note, print, printJson } from "./output/terminal.ts";

type Issued = TokenView & { token: string };

export function registerTokens(program: Command): void {
  const tokens = clientCommand(program, "tokens").description("list, make, rotate and revoke tokens");
  const client = (): Client => new Client(tokens.opts());

  function report(issued: Issued): void {
    if (tokens.opts().json) return void printJson(issued);
    note(`This is token ${issued.id}, with the role ${issued.role}. It is not shown again.`);
    print(issued.token);
  }

  listCommand(tokens)
    .description("list the tokens, without their values (the default)")
    .action(async () => {
      const page = await client().all<TokenView>("/tokens");
      if (tokens.opts().json) return printJson(page);
      if (page.items.length === 0) return note("There is only the node's own admin token.");
      printTable(page.items, {
        id: (token) => token.id,
        name: (token) => token.name,
        ...GRANT_COLUMNS,
        created: (token) => toSecond(token.createdAt),
        expires: (token) => toSecond(token.expiresAt),
      });
    });

  addGrants(
    tokens.command("create <name>"),
    new Option("--role <role>", "what it may do").choices(ROLES).makeOptionMandatory(),
  )
    .description("make a token, and print it")
    .option("--expires-in <duration>", "such as 90d (default: never)")
    .action(async (name: string, options: object) => report(await client().post("/tokens", { name, ...options })));

  tokens
    .command("rotate <id>")
    .description("give a token a new value, and print it; the old one ends at once")
    .action(async (id: string) => report(await client().post(`${pathOf("tokens", id)}/rotate`)));

  tokens
    .command("revoke <id>")
    .description("revoke a token")
    .action(async (id: string) => {
      await client().delete(pathOf("tokens", id));
      if (tokens.opts().json) printJson({ id, revoked: true });
      else print(`Revoked token ${id}.`);
    });
}
