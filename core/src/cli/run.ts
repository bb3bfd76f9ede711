import type { Accepted } from "@millrace/sdk/api";
import { type Command, InvalidArgumentError, Option } from "commander";
import { Client } from "./client/client.ts";
import { addWait, type ClientOptions, clientCommand, FOLLOW, inputFileOption } from "./client/options.ts";
import { awaitResult } from "./jobs/follow.ts";
import { readInput } from "./jobs/input.ts";
import { print, printJson } from "./output/terminal.ts";

interface RunOptions extends ClientOptions {
  inputFile?: string;
  queue?: string;
  context?: string;
  priority?: number;
  delay?: string;
  runAt?: string;
  deadline?: string;
  lockKey?: string;
  idempotencyKey?: string;
  wait: boolean;
}

export function registerRun(program: Command): void {
  addWait(clientCommand(program, "run"), FOLLOW, { byDefault: true })
    .description("enqueue a job, and print its result or, with --no-wait, its id")
    .argument("<activity>", "such as core.echo")
    .argument("[input]", "the job's input as JSON (default: {})")
    .addOption(inputFileOption())
    .option("--queue <name>", "the queue to run it in")
    .option("--context <name>", "the context to run it in")
    .option("--priority <number>", "from -2 (lowest) to 2 (highest)", parsePriority)
    .addOption(new Option("--delay <duration>", "run it after this long, such as 30s or 2h").conflicts("runAt"))
    .option("--run-at <instant>", "run it at this time, such as 2030-01-31T08:00:00Z")
    .option("--deadline <when>", "raise an alert unless it has succeeded by then: a duration or an instant")
    .option("--lock-key <key>", "jobs with one key run one at a time, in order")
    .option("--idempotency-key <key>", "a repeat with this key gives the first job")
    .action(run);
}

async function run(activity: string, json: string | undefined, options: RunOptions): Promise<void> {
  const client = new Client(options);
  const { queue, context, priority, delay, runAt, deadline, lockKey, idempotencyKey } = options;
  const given = await readInput(json, options.inputFile);
  const input = given === undefined ? {} : given;
  const request = { activity, input, queue, context, priority, delay, runAt, deadline, lockKey, idempotencyKey };
  const accepted = await client.post<Accepted>("/jobs", request);
  if (!options.wait) return options.json ? printJson(accepted) : print(accepted.id);
  await awaitResult(client, accepted.id, options);
}

function parsePriority(text: string): number {
  if (/^[+-]?[012]$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number from -2 to 2.");
}
