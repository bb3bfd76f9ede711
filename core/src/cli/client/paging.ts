import type { Page } from "@millrace/sdk/api";
import { type Command, InvalidArgumentError, Option } from "commander";
import { printTable } from "../output/table.ts";
import { note, printJson } from "../output/terminal.ts";
import { Client, LARGEST_PAGE } from "./client.ts";
import type { ClientOptions } from "./options.ts";

export type PagingOptions = { limit: number; cursor?: string; all?: boolean };

export function addPaging(command: Command): Command {
  return command
    .option("--limit <count>", `rows on a page, up to ${LARGEST_PAGE}`, parseLimit, 50)
    .option("--cursor <cursor>", "go on where an earlier page ended")
    .addOption(new Option("--all", "list every page").conflicts("limit"));
}

/** Prints one page of a list, or all. The command's other options are the query, and `things` names the items. */
export async function printPage<Item>(
  options: ClientOptions,
  path: string,
  { all, ...query }: PagingOptions,
  things: string,
  columns: Parameters<typeof printTable<Item>>[1],
): Promise<void> {
  const client = new Client(options);
  const page = await (all ? client.all<Item>(path, query) : client.get<Page<Item>>(path, query));
  if (options.json) return printJson(page);
  if (page.items.length === 0) return note(`No ${things} found.`);
  printTable(page.items, columns);
  if (page.next !== null) note(`There are more: add --cursor ${page.next} for the next page, or --all.`);
}

function parseLimit(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= LARGEST_PAGE) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${LARGEST_PAGE}, or use --all.`);
}
