import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import type { DefinitionView, ProfileStatus, SpecChange, Trial } from "@millrace/sdk/api";
import { stringifyJson } from "@millrace/sdk/json";
import type { Command } from "commander";
import { Client, pathOf } from "./client/client.ts";
import { clientCommand, listCommand } from "./client/options.ts";
import { printFields, printTable } from "./output/table.ts";
import { hanging, note, print, printJson } from "./output/terminal.ts";

type ProfileView = Omit<DefinitionView, "status"> & { status: ProfileStatus };

function showTrial({ result, rejected, counts, error }: Trial): void {
  if (!result) throw new Error(hanging(error ?? ""));
  const bytes = Buffer.from(result.text ?? result.base64 ?? "", result.text === undefined ? "base64" : "utf8");
  if (!process.stdout.isTTY) process.stdout.write(bytes);
  else if (result.text !== undefined) print(hanging(result.text, 0));
  else note(`The result is ${bytes.length} bytes that are not UTF-8. Redirect it into a file.`);
  for (const { record, line, phase, message } of rejected)
    note(`Rejected in phase ${phase}, record ${record}, line ${line}: ${hanging(message)}`);
  note(`Records: ${counts.parsed} parsed, ${counts.rejected} rejected, ${counts.mapped} in the result.`);
}

export function registerProfiles(program: Command): void {
  const profiles = clientCommand(program, "profiles").description("list, inspect, try, compare and delete profiles");
  const client = (): Client => new Client(profiles.opts());
  const show = <Answer>(answer: Answer, forPeople: (answer: Answer) => unknown): unknown =>
    profiles.opts().json ? printJson(answer) : forPeople(answer);

  listCommand(profiles)
    .description("list the profiles (the default)")
    .action(async () => {
      show(await client().all<ProfileView>("/profiles"), ({ items }) =>
        printTable(items, {
          name: ({ name }) => name,
          version: ({ version }) => version,
          receives: ({ status }) => status.hook ?? status.service,
          broken: ({ status }) => status.broken,
          "last job": ({ status: { lastJob } }) => lastJob && `${lastJob.id} ${lastJob.state} ${lastJob.createdAt}`,
        }),
      );
    });

  profiles
    .command("show <name>")
    .description("show a profile")
    .action(async (name: string) => {
      const { toYaml } = await import("./output/yaml.ts");
      show(await client().get<ProfileView>(pathOf("profiles", name)), ({ version, status, spec }) =>
        printFields({ Name: name, Version: version, Status: toYaml(status), Spec: toYaml(spec) }),
      );
    });

  profiles
    .command("try <name> <file>")
    .description("parse, map and format a sample (- is stdin), and store and deliver nothing")
    .action(async (name: string, file: string) => {
      const sample = await (file === "-" ? buffer(process.stdin) : readFile(file)).catch(({ code }) => {
        throw new Error(`${file} cannot be read (${code}). Name a sample's file.`);
      });
      const trial = await client().upload<Trial>(`${pathOf("profiles", name)}/try?details=true`, sample);
      show(trial, showTrial);
      if (trial.error !== null) process.exitCode = 1;
    });

  profiles
    .command("compare <name> [from] [to]")
    .description("show how two versions differ; by default the last two")
    .action(async (name: string, from?: string, to?: string) => {
      const path = `${pathOf("profiles", name)}/compare`;
      const answer = await client().get<{ from: number; to: number; changes: SpecChange[] }>(path, { from, to });
      show(answer, ({ changes }) => {
        if (changes.length === 0) note(`Versions ${answer.from} and ${answer.to} are the same.`);
        for (const { field, before, after } of changes) {
          if (before !== undefined) print(hanging(`- ${field}: ${stringifyJson(before)}`));
          if (after !== undefined) print(hanging(`+ ${field}: ${stringifyJson(after)}`));
        }
      });
    });

  profiles
    .command("restore <name> <version>")
    .description("make an earlier version the current one")
    .action(async (name: string, version: string) => {
      const path = `${pathOf("profiles", name)}${pathOf("versions", version)}/restore`;
      show(await client().post<ProfileView>(path), (now) =>
        print(`Profile ${name} is at version ${now.version}, with the spec of version ${version}.`),
      );
    });

  profiles
    .command("delete <name>")
    .description("delete a profile; its backups stay for their time")
    .action(async (name: string) => {
      await client().delete(pathOf("profiles", name));
      show({ name, deleted: true }, () => print(`Deleted profile ${name}.`));
    });
}
