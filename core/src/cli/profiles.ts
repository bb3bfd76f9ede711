import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import type { DefinitionView, ProfileStatus, SpecChange, Trial } from "@millrace/sdk/api";
import { stringifyJson } from "@millrace/sdk/json";
import type { Command } from "commander";
import { Collection } from "./client/collection.ts";
import { toSecond } from "./output/table.ts";
import { hanging, note, print } from "./output/terminal.ts";

type ProfileView = Omit<DefinitionView, "status"> & { status: ProfileStatus };

const source = ({ status }: ProfileView): string | null => status.hook ?? status.service;

const lastJob = ({ status: { lastJob: job } }: ProfileView): string | null =>
  job && `${job.id}, ${toSecond(job.createdAt)}, ${job.state}`;

function showTrial({ result, rejected, counts }: Trial): void {
  if (!result) return;
  const bytes = Buffer.from(result.text ?? result.base64 ?? "", result.text === undefined ? "base64" : "utf8");
  if (!process.stdout.isTTY) process.stdout.write(bytes);
  else if (result.text !== undefined) print(hanging(result.text, 0));
  else note(`The result is ${bytes.length} bytes that are not UTF-8. Redirect it into a file.`);
  for (const { record, line, phase, message } of rejected)
    note(`Rejected in phase ${phase}, record ${record}, line ${line}: ${hanging(message)}`);
  note(`Records: ${counts.parsed} parsed, ${counts.rejected} rejected, ${counts.mapped} in the result.`);
}

export function registerProfiles(program: Command): void {
  const profiles = new Collection<ProfileView>(program, "profiles", "list, inspect, try, compare and delete profiles", {
    thing: "profile",
  });

  profiles.addList("list the profiles", {
    name: ({ name }) => name,
    version: ({ version }) => version,
    receives: source,
    broken: ({ status }) => status.broken,
    "last job": lastJob,
  });

  profiles.addShow("show a profile", (profile, toYaml) => ({
    Name: profile.name,
    Version: profile.version,
    Receives: source(profile),
    Broken: profile.status.broken,
    "Last job": lastJob(profile),
    Spec: toYaml(profile.spec),
  }));

  profiles
    .verb("try", "parse, map and format a sample, and store and deliver nothing")
    .argument("<file>", "the sample; - is stdin")
    .action(async (name: string, file: string) => {
      const sample = await (file === "-" ? buffer(process.stdin) : readFile(file)).catch(({ code }) => {
        throw new Error(`${file} cannot be read (${code}). Name a sample's file.`);
      });
      const trial = await profiles.client.upload<Trial>(`${profiles.pathOf(name)}/try?details=true`, sample);
      profiles.report(trial, () => showTrial(trial));
      if (trial.error !== null) throw new Error(hanging(trial.error));
    });

  profiles
    .verb("compare", "show how two versions differ")
    .argument("[from]", "a version (default: the one before the other)")
    .argument("[to]", "a version (default: the current one)")
    .action(async (name: string, from?: string, to?: string) => {
      const path = `${profiles.pathOf(name)}/compare`;
      const answer = await profiles.client.get<{ from: number; to: number; changes: SpecChange[] }>(path, { from, to });
      const { changes } = answer;
      profiles.report(answer, () => {
        if (changes.length === 0) note(`Versions ${answer.from} and ${answer.to} are the same.`);
        for (const { field, before, after } of changes) {
          if (before !== undefined) print(hanging(`- ${field}: ${stringifyJson(before)}`));
          if (after !== undefined) print(hanging(`+ ${field}: ${stringifyJson(after)}`));
        }
      });
    });

  profiles.addVersions();
  profiles.addDelete("delete a profile; its backups stay for their time");
}
