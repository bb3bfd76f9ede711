import type { ContextView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Collection } from "./client/collection.ts";
import { remark } from "./output/table.ts";

const listed = (names: string[]): string | null => remark(names.join(", "));

export function registerContexts(program: Command): void {
  const contexts = new Collection<ContextView>(
    program,
    "contexts",
    "list, inspect and delete contexts; apply saves them",
    { thing: "context" },
  );

  contexts.addList("list the contexts with what their jobs may use", {
    name: ({ name }) => name,
    plugins: ({ spec }) => listed(spec.plugins ?? ["(background)"]),
    secrets: ({ name, spec }) => listed(name === "system" ? ["*"] : spec.secrets),
    hosts: ({ name, spec }) => listed(name === "system" ? ["*", ...(spec.hosts ?? [])] : (spec.hosts ?? ["*"])),
    folders: ({ spec }) => listed([...spec.folders, ...spec.readOnlyFolders.map((path) => `${path} (read-only)`)]),
    unfinished: ({ status }) => status.unfinishedJobs,
  });

  contexts.addShow("show a context, and what uses it", (context, toYaml) => ({
    Name: context.name,
    Version: context.version,
    Queues: context.status.queues.join(", ") || null,
    "Unfinished jobs": context.status.unfinishedJobs,
    Spec: toYaml(context.spec),
  }));

  contexts.addVersions();
  contexts.addDelete("delete a context that no queue and no unfinished job uses");
}
