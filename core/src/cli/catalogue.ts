/** The commands for what plugins offer. */

import type { ActivityView, ChannelView, FormatView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Collection } from "./client/collection.ts";
import { type Columns, printFields, remark, yesOrNo } from "./output/table.ts";

function register<Item extends { name: string; description?: string }>(
  program: Command,
  things: string,
  thing: string,
  columns: Columns<Item>,
): void {
  const offered = new Collection<Item>(program, things, `list and inspect the ${things} that plugins offer`, { thing });
  offered.addList(`list the ${things}`, {
    name: ({ name }) => name,
    ...columns,
    description: ({ description }) => remark(description),
  });

  offered.verb("show", "show one with the JSON Schema of what it takes").action(async (wanted: string) => {
    const { items } = await offered.client.all<Item>(`/${things}`);
    const item = items.find(({ name }) => name === wanted);
    if (!item) {
      const known = items.map(({ name }) => name);
      throw (await import("../kernel/usual-refusals.ts")).noSuchName(thing, wanted, known);
    }
    const { name, description, ...rest } = item;
    const { toYaml } = await import("./output/yaml.ts");
    const details = Object.keys(rest).length > 0 ? toYaml(rest) : null;
    offered.report(item, () => printFields({ Name: name, Description: description, Details: details }));
  });
}

export function registerCatalogue(program: Command): void {
  register<ActivityView>(program, "activities", "activity", { privileged: ({ privileged }) => yesOrNo(privileged) });
  register<FormatView>(program, "formats", "format", {
    reads: ({ reader }) => yesOrNo(reader),
    writes: ({ writer }) => yesOrNo(writer),
  });
  register<ChannelView>(program, "channels", "channel", {
    receives: ({ receiver }) => yesOrNo(receiver),
    delivers: ({ sender }) => yesOrNo(sender),
  });
}
