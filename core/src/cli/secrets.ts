import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import type { Rotated, SecretView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { pathOf } from "./client/client.ts";
import { Collection } from "./client/collection.ts";
import { databaseOption, yesOption } from "./client/options.ts";
import { toSecond } from "./output/table.ts";
import { askHidden } from "./secrets/prompt.ts";

export function registerSecrets(program: Command): void {
  const secrets = new Collection<SecretView>(
    program,
    "secrets",
    "list, inspect, set and delete secrets, and rotate their key",
    { thing: "secret" },
  );

  secrets.addList("list the secrets, without their values", {
    name: (secret) => secret.name,
    created: (secret) => toSecond(secret.createdAt),
    changed: (secret) => toSecond(secret.updatedAt),
  });

  secrets.addShow("show when a secret was stored; no command shows its value", (secret) => ({
    Name: secret.name,
    Created: secret.createdAt,
    Changed: secret.updatedAt,
  }));

  secrets.command
    .command("set <name>")
    .description("store a secret; its value is asked for, or read from stdin without the last line break")
    .allowExcessArguments()
    .action(async (name: string, _options: unknown, { args }: Command) => {
      if (args.length > 1)
        throw new Error(
          "a value is never taken as an argument, where others could read it. Pipe it in, or type it when asked.",
        );
      const [node, path] = [secrets.client, pathOf("secrets", name)];
      const value = process.stdin.isTTY ? await askHidden("Value: ") : await valueOnStdin();
      secrets.report(await node.put<SecretView>(path, { value }), `Stored secret ${name}.`);
    });

  secrets.addDelete("delete a secret");

  secrets.command
    .command("rotate-key")
    .description("go over to a new key, and encrypt the secrets again")
    .action(async () => {
      const rotated = await secrets.client.post<Rotated>("/secret-key/rotate");
      const outside = rotated.newOutsideKey
        ? "Only the new key opens the database now. Back it up; older dumps need the old one."
        : "MILLRACE_SECRET_KEY is the same as before, so only the data key is new.";
      secrets.report(rotated, `Secrets encrypted again: ${rotated.secrets}. ${outside}`);
    });

  secrets.command
    .command("forget")
    .argument("[folder]", "the project", ".")
    .description("when the key is lost: erase all that it encrypted, in a database that no node is using")
    .addOption(databaseOption())
    .addOption(yesOption("do it; it cannot be undone"))
    .action(async (folder: string, options: { database?: string; yes?: boolean }) => {
      await forget(folder, options);
      secrets.report({ erased: true }, "The secrets are erased. A node can now start with any key.");
    });
}

async function valueOnStdin(): Promise<string> {
  const bytes = await buffer(process.stdin);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r?\n$/, "");
  } catch {
    throw new Error("stdin is not text in UTF-8. Store other bytes in base64.");
  }
}

async function forget(folder: string, { database, yes }: { database?: string; yes?: boolean }): Promise<void> {
  if (!yes)
    throw new Error(
      "this erases every secret for good, and the steps and plugins' state that hold one. Add --yes to do it.",
    );
  const { locateDatabase, openDataFolder } = await import("../data-folder.ts");
  const { forgetSecrets } = await import("../store/forget-secrets.ts");
  await forgetSecrets(database ? locateDatabase("", database) : locateDatabase(openDataFolder(resolve(folder))));
}
