import { text } from "node:stream/consumers";
import type { UserView } from "@millrace/sdk/api";
import { type Command, Option } from "commander";
import { Client, pathOf } from "./client/client.ts";
import { clientCommand, listCommand } from "./client/options.ts";
import { addGrants, GRANT_COLUMNS, ROLES } from "./grant-options.ts";
import { printTable } from "./output/table.ts";
import { note, print, printJson } from "./output/terminal.ts";
import { askHidden } from "./secrets/prompt.ts";

interface Flags {
  role?: string;
  activities?: string[];
  contexts?: string[];
  issuer?: string;
  subject?: string;
}

const roleOption = (): Option =>
  new Option("--role <role>", "none leaves it to the rules of the user's provider").choices([...ROLES, "none"]);

const addFields = (command: Command, role: Option): Command =>
  addGrants(command, role)
    .option("--issuer <url>", "with --subject: who the user is to an OpenID Connect provider")
    .option("--subject <sub>", "the `sub` of the user's ID token");

function fieldsOf({ role, issuer, subject, ...grants }: Flags): object {
  if ((issuer === undefined) !== (subject === undefined)) throw new Error("--issuer and --subject go together");
  return { ...grants, role: role === "none" ? null : role, identity: issuer && { issuer, subject } };
}

/** Never an argument, where other users of the machine could read it. */
async function readPassword(): Promise<string> {
  return process.stdin.isTTY ? askHidden("Password: ") : (await text(process.stdin)).replace(/\r?\n$/, "");
}

export function registerUsers(program: Command): void {
  const users = clientCommand(program, "users").description("list, add, change, disable and delete users");
  const client = (): Client => new Client(users.opts());
  const report = (done: string, user: UserView): void =>
    users.opts().json ? printJson(user) : print(`${done} user ${user.name}.`);
  const change = async (done: string, name: string, fields: object): Promise<void> =>
    report(done, await client().patch(pathOf("users", name), fields));

  listCommand(users)
    .description("list the users (the default)")
    .action(async () => {
      const page = await client().all<UserView>("/users");
      if (users.opts().json) return printJson(page);
      if (page.items.length === 0) return note("There are no users.");
      printTable(page.items, {
        name: (user) => user.name,
        state: (user) => (user.disabled ? "disabled" : "enabled"),
        ...GRANT_COLUMNS,
        password: (user) => (user.hasPassword ? "yes" : "no"),
        identity: ({ identity }) => identity && `${identity.subject} at ${identity.issuer}`,
      });
    });

  addFields(users.command("create <name>"), roleOption().makeOptionMandatory())
    .description("add a user; without --issuer, its password is asked for or read from stdin")
    .action(async (name: string, flags: Flags) => {
      const [node, fields] = [client(), fieldsOf(flags)];
      const password = flags.issuer ? undefined : await readPassword();
      report("Added", await node.post("/users", { name, ...fields, password }));
    });

  addFields(users.command("change <name>"), roleOption())
    .description("change what is given, and keep the rest")
    .action((name: string, flags: Flags) => {
      if (Object.keys(flags).length === 0) throw new Error("name what to change, such as --role viewer");
      return change("Changed", name, fieldsOf(flags));
    });

  users
    .command("password <name>")
    .description("set a password, which is asked for or read from stdin; the user's sessions end")
    .action(async (name: string) => change("Set the password of", name, { password: await readPassword() }));

  users
    .command("disable <name>")
    .description("sign a user out, and keep it out")
    .action((name: string) => change("Disabled", name, { disabled: true }));

  users
    .command("enable <name>")
    .description("let a disabled user sign in again")
    .action((name: string) => change("Enabled", name, { disabled: false }));

  users
    .command("delete <name>")
    .description("delete a user")
    .action(async (name: string) => {
      await client().delete(pathOf("users", name));
      if (users.opts().json) printJson({ name, deleted: true });
      else print(`Deleted user ${name}.`);
    });
}
