import { text } from "node:stream/consumers";
import type { UserView } from "@millrace/sdk/api";
import { type Command, Option } from "commander";
import { Collection } from "./client/collection.ts";
import { addGrants, GRANT_COLUMNS, grantFields, ROLES } from "./grant-options.ts";
import { yesOrNo } from "./output/table.ts";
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

const stateOf = ({ disabled }: UserView): string => (disabled ? "disabled" : "enabled");
const identityOf = ({ identity }: UserView): string | null => identity && `${identity.subject} at ${identity.issuer}`;

export function registerUsers(program: Command): void {
  const users = new Collection<UserView>(program, "users", "list, inspect, add, change, disable and delete users", {
    thing: "user",
  });
  const report = (done: string, user: UserView): void => users.report(user, `${done} user ${user.name}.`);
  const change = async (done: string, name: string, fields: object): Promise<void> =>
    report(done, await users.client.patch(users.pathOf(name), fields));

  users.addList("list the users", {
    name: (user) => user.name,
    state: stateOf,
    ...GRANT_COLUMNS,
    password: (user) => yesOrNo(user.hasPassword),
    identity: identityOf,
  });

  users.addShow("show a user", (user) => ({
    Name: user.name,
    State: stateOf(user),
    ...grantFields(user),
    Password: yesOrNo(user.hasPassword),
    Identity: identityOf(user),
    Created: user.createdAt,
  }));

  addFields(users.command.command("create <name>"), roleOption().makeOptionMandatory())
    .description("add a user; without --issuer, its password is asked for or read from stdin")
    .action(async (name: string, flags: Flags) => {
      const [node, fields] = [users.client, fieldsOf(flags)];
      const password = flags.issuer ? undefined : await readPassword();
      report("Added", await node.post("/users", { name, ...fields, password }));
    });

  addFields(users.command.command("change <name>"), roleOption())
    .description("change what is given, and keep the rest")
    .action((name: string, flags: Flags) => {
      if (Object.keys(flags).length === 0) throw new Error("name what to change, such as --role viewer");
      return change("Changed", name, fieldsOf(flags));
    });

  users
    .verb("password", "set a password, which is asked for or read from stdin; the user's sessions end")
    .action(async (name: string) => change("Set the password of", name, { password: await readPassword() }));

  users
    .verb("disable", "sign a user out, and keep it out")
    .action((name: string) => change("Disabled", name, { disabled: true }));

  users
    .verb("enable", "let a disabled user sign in again")
    .action((name: string) => change("Enabled", name, { disabled: false }));

  users.addDelete("delete a user, and end its sessions");
}
