import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import type { Rotated, SecretView } from "@millrace/sdk/api";
import { type Command, Option } from "commander";
import { Client, pathOf } from "./client/client.ts";
import { clientCommand, listCommand } from "./client/options.ts";
import { printTable, toSecond } from "./output/table.ts";
import { print, printJson } from "./output/terminal.ts";
import { askHidden } from "./secrets/prompt.ts";

export function registerSecrets(program: Command): void {
  const secrets = clientCommand(program, "secrets").description("list, set and delete secrets, and rotate their key");
  const client = (): Client => new Client(secrets.opts());
  const report = (answer: unknown, text: string): void => (secrets.opts().json ? printJson(answer) : print(text));

  listCommand(secrets)
    .description("list the secrets, without their values (the default)")
    .action(async () => {
      const page = await client().all<SecretView>("/secrets");
      if (secrets.opts().json) return printJson(page);
      printTable(page.items, {
        name: (secret) => secret.name,
        created: (secret) => toSecond(secret.createdAt),
        changed: (secret) => toSecond(secret.updatedAt),
      });
    });

  secrets
    .command("set <name>")
    .description("store a secret; its value is asked for, or read from stdin without the last line break")
    .allowExcessArguments()
    .action(async (name: string, _options: unknown, { args }: Command) => {
      if (args.length > 1)
        throw new Error(
          "a value is never taken as an argument, where others could read it. Pipe it in, or type it when asked.",
        );
      const [node, path] = [client(), pathOf("secrets", name)];
      const value = process.stdin.isTTY ? await askHidden("Value: ") : await valueOnStdin();
      report(await node.put<SecretView>(path, { value }), `Stored the secret ${name}.`);
    });

  secrets
    .command("delete <name>")
    .description("delete a secret")
    .action(async (name: string) => {
      await client().delete(pathOf("secrets", name));
      report({ name }, `Deleted the secret ${name}.`);
    });

  secrets
    .command("rotate-key")
    .description("go over to a new key, and encrypt the secrets again")
    .action(async () => {
      const rotated = await client().post<Rotated>("/secret-key/rotate");
      const outside = rotated.newOutsideKey
        ? "Only the new key opens the database now. Back it up; older dumps need the old one."
        : "MILLRACE_SECRET_KEY is the same as before, so only the data key is new.";
      report(rotated, `Secrets encrypted again: ${rotated.secrets}. ${outside}`);
    });

  secrets
    .command("forget [folder]")
    .description("when the key is lost: erase all that it encrypted, in a database that no node is using")
    .addOption(
      new Option("--database <url>", "a postgres:// URL, or a libSQL file (default: data/millrace.db)").env(
        "MILLRACE_DATABASE",
      ),
    )
    .option("--yes", "do it; it cannot be undone")
    .action(forget);
}

async function valueOnStdin(): Promise<string> {
  const bytes = await buffer(process.stdin);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r?\n$/, "");
  } catch {
    throw new Error("stdin is not text in UTF-8. Store other bytes in base64.");
  }
}

async function forget(folder = ".", { database, yes }: { database?: string; yes?: boolean }): Promise<void> {
  if (!yes)
    throw new Error(
      "this erases every secret for good, and the steps and plugins' state that hold one. Add --yes to do it.",
    );
  const { locateDatabase, openDataFolder } = await import("../data-folder.ts");
  const { forgetSecrets } = await import("../store/forget-secrets.ts");
  await forgetSecrets(database ? locateDatabase("", database) : locateDatabase(openDataFolder(resolve(folder))));
  print("The secrets are erased. A node can now start with any key.");
}
