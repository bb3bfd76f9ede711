import type { StartedRun } from "@millrace/sdk/api";
import { type Command, Option } from "commander";
import { Client, pathOf, Refused } from "../client/client.ts";
import type { ClientOptions } from "../client/options.ts";
import { confirm } from "../confirm.ts";
import { readInput } from "../jobs/input.ts";
import { note, print, printJson } from "../output/terminal.ts";
import { followRun } from "./show.ts";

interface StartOptions {
  inputFile?: string;
  batch?: string | number;
  batchKey?: string;
  revision?: string | number;
  deadline?: string;
  priority?: string | number;
  idempotencyKey?: string;
  yes?: boolean;
  wait?: boolean;
}

/** The node judges what is no number. */
const numberOrWord = (text: string): string | number => (/^-?\d+$/.test(text) ? Number(text) : text);

export function registerStartRun(flows: Command): void {
  flows
    .command("start <name> [input]")
    .description("start a run, with its parameters as a JSON object")
    .option("--input-file <file>", "read the parameters from a file, or from stdin with -")
    .option("--batch <batch>", "new (the default), max, or a batch's number", numberOrWord)
    .addOption(new Option("--batch-key <key>", "find or open the batch of this key, such as =day").conflicts("batch"))
    .option("--revision <revision>", "next (the default), or a number", numberOrWord)
    .option("--deadline <duration>", "how soon it should have succeeded")
    .option("--priority <n>", "from -2 (lowest) to 2 (highest)", numberOrWord)
    .option("--idempotency-key <key>", "a repeat gives the first run")
    .option("-y, --yes", "confirm the start of a flow that asks for that")
    .option("--wait", "follow it to its end, and fail unless it succeeds")
    .action(async (name: string, json: string | undefined, given: StartOptions) => {
      const { inputFile, batchKey, yes, wait, ...start } = given;
      const options = flows.opts<ClientOptions>();
      const client = new Client(options);
      const batch = batchKey === undefined ? start.batch : { key: batchKey };
      const body = { ...start, batch, input: await readInput(json, inputFile) };
      const post = (confirmed?: boolean): Promise<StartedRun> =>
        client.post(`${pathOf("flows", name)}/runs`, { ...body, confirmed });

      const run = await post(yes).catch(async (error) => {
        if (!(error instanceof Refused && error.fields.includes("confirmed"))) throw error;
        await confirm(`Start the flow "${name}"?`);
        return post(true);
      });
      const started = `Started run ${run.id} of ${name}: batch ${run.batchId}, revision ${run.revisionId}.`;
      if (wait) {
        note(started);
        await followRun(options, run.id);
      } else if (options.json) printJson(run);
      else print(started);
    });
}
