import type { FlowView, StartedRun } from "@millrace/sdk/api";
import { Option } from "commander";
import { Refused } from "../client/client.ts";
import type { Collection } from "../client/collection.ts";
import { addWait, FOLLOW, inputFileOption, yesOption } from "../client/options.ts";
import { confirm } from "../confirm.ts";
import { readInput } from "../jobs/input.ts";
import { note } from "../output/terminal.ts";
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

export function registerStartRun(flows: Collection<FlowView>): void {
  addWait(flows.verb("start", "start a run"), FOLLOW)
    .argument("[input]", "its parameters as a JSON object")
    .addOption(inputFileOption())
    .option("--batch <batch>", "new (the default), max, or a batch's number", numberOrWord)
    .addOption(new Option("--batch-key <key>", "find or open the batch of this key, such as =day").conflicts("batch"))
    .option("--revision <revision>", "next (the default), or a number", numberOrWord)
    .option("--deadline <duration>", "how soon it should have succeeded")
    .option("--priority <number>", "from -2 (lowest) to 2 (highest)", numberOrWord)
    .option("--idempotency-key <key>", "a repeat gives the first run")
    .addOption(yesOption("do not ask, if the flow wants confirmation"))
    .action(async (name: string, json: string | undefined, given: StartOptions) => {
      const { inputFile, batchKey, yes, wait, ...start } = given;
      const { options, client } = flows;
      const batch = batchKey === undefined ? start.batch : { key: batchKey };
      const body = { ...start, batch, input: await readInput(json, inputFile) };
      const post = (confirmed?: boolean): Promise<StartedRun> =>
        client.post(`${flows.pathOf(name)}/runs`, { ...body, confirmed });

      const run = await post(yes).catch(async (error) => {
        if (!(error instanceof Refused && error.fields.includes("confirmed"))) throw error;
        await confirm(`Start the flow "${name}"?`);
        return post(true);
      });
      const started = `Started run ${run.id} of ${name}: batch ${run.batchId}, revision ${run.revisionId}.`;
      if (wait) {
        note(started);
        await followRun(options, run.id);
      } else flows.report(run, started);
    });
}
