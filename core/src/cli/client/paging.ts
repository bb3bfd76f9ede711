import type { Page } from "@millrace/sdk/api";
import { type Command, InvalidArgumentError, Option } from "commander";
import { type Columns, printTable } from "../output/table.ts";
import { note, printJson } from "../output/terminal.ts";
import { Client, LARGEST_PAGE } from "./client.ts";
import type { ClientOptions } from "./options.ts";

export type PagingOptions = { limit?: number; cursor?: string; all?: boolean };

/** A `short` list comes whole unless it is given a limit. */
export function addPaging(command: Command, { short = false } = {}): Command {
  return command
    .option("--limit <count>", `rows on a page, up to ${LARGEST_PAGE}`, parseLimit, short ? undefined : 50)
    .option("--cursor <cursor>", "go on where an earlier page ended")
    .addOption(new Option("--all", `list every page${short ? " (the default)" : ""}`).conflicts("limit"));
}

/** Prints one page of a list, or all. The command's other options are the query, and `things` names the items. */
export async function printPage<Item>(
  options: ClientOptions,
  path: string,
  { all, ...query }: PagingOptions,
  things: string,
  shown: Columns<Item> | ((items: Item[]) => void),
): Promise<void> {
  const client = new Client(options);
  const whole = all || query.limit === undefined;
  const page = await (whole ? client.all<Item>(path, query) : client.get<Page<Item>>(path, query));
  if (options.json) return printJson(page);
  if (page.items.length === 0) note(`No ${things} found.`);
  else if (typeof shown === "function") shown(page.items);
  else printTable(page.items, shown);
  if (page.next !== null) note(`There are more: add --cursor ${page.next} for the next page, or --all.`);
}

function parseLimit(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= LARGEST_PAGE) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${LARGEST_PAGE}, or use --all.`);
}
