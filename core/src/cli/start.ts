import { parseDuration } from "@millrace/sdk/duration";
import { type Command, InvalidArgumentError, Option } from "commander";
import { DEFINITION_NAME } from "../kernel/definitions/kind.ts";
import { keysInVariables } from "../kernel/secrets/outside-key.ts";
import { memoryFor, NODE_DEFAULTS } from "../node-defaults.ts";
import { proxyList } from "../routing/client-address.ts";
import type { NodeOptions } from "../start.ts";
import { StoreFull } from "../store/records.ts";
import { databaseOption, refuseUrlAsFolder } from "./client/options.ts";
import { note } from "./output/terminal.ts";

type Flags = Omit<NodeOptions, "folder" | "secretKeys" | "maxMemory"> & { maxMemory?: number; grace: number };

const integer = (min: number, max: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
};

function name(text: string): string {
  if (DEFINITION_NAME.test(text)) return text;
  throw new InvalidArgumentError('A name has letters, digits, ".", "-" and "_".');
}

function duration(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds !== undefined && milliseconds <= 86_400_000) return milliseconds;
  throw new InvalidArgumentError('It must be a duration of up to a day, such as "30s".');
}

function timeout(text: string): number {
  if (duration(text) >= 1000) return duration(text);
  throw new InvalidArgumentError("It must be at least 1s.");
}

function proxies(text: string): string[] {
  const ranges = text === "" ? [] : text.split(",").map((range) => range.trim());
  try {
    proxyList(ranges);
    return ranges;
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

function publicUrl(text: string): string {
  if (text === "") return text;
  if (/^https?:\/\/[^?#@]+$/.test(text) && URL.canParse(text)) return new URL(text).href.replace(/\/+$/, "");
  throw new InvalidArgumentError("It must be an address such as https://millrace.example.com.");
}

function flag(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`MILLRACE_${option.name().toUpperCase().replaceAll("-", "_")}`);
}

export function registerStart(program: Command): void {
  program
    .command("start")
    .summary("run a node")
    .description("run a node. MILLRACE_TOKEN, MILLRACE_SECRET_KEY and MILLRACE_SECRET_KEY_PREVIOUS have no flag")
    .argument("[folder]", "the project", ".")
    .addOption(flag("--host <address>", "where to listen").default(NODE_DEFAULTS.host))
    .addOption(flag("--port <number>", "0 picks a free one").argParser(integer(0, 65_535)).default(7410))
    .addOption(
      flag("--trust-proxy <addresses>", "comma-separated; whose X-Forwarded-For is believed").argParser(proxies),
    )
    .addOption(flag("--public-url <url>", "where browsers reach the node, behind a proxy").argParser(publicUrl))
    .addOption(
      flag("--session-lifetime <duration>", "how long a sign-in lasts")
        .argParser(duration)
        .default(NODE_DEFAULTS.sessionLifetime, "12h"),
    )
    .addOption(flag("--tls-cert <file>", "serve HTTPS with this PEM certificate chain; SIGHUP reads it again"))
    .addOption(flag("--tls-key <file>", "the certificate's private key, in PEM"))
    .addOption(
      flag("--client-timeout <duration>", "how long a client may keep the node waiting")
        .argParser(timeout)
        .default(NODE_DEFAULTS.clientTimeout, "65s"),
    )
    .addOption(databaseOption())
    .addOption(
      flag("--node-name <name>", "this node's name").argParser(name).default(NODE_DEFAULTS.nodeName, "the host's name"),
    )
    .addOption(
      flag("--node-types <types>", "comma-separated; universal takes work of every type")
        .argParser((text) => text.split(",").map((type) => name(type.trim())))
        .default(NODE_DEFAULTS.nodeTypes, "universal"),
    )
    .addOption(
      flag("--max-threads <number>", "for the whole node")
        .argParser(integer(1, 1024))
        .default(NODE_DEFAULTS.maxThreads, "four a core, at least 8"),
    )
    .addOption(
      flag("--max-memory <megabytes>", "for each runner (default: 64 a thread, at least 2048)").argParser(
        integer(128, 2 ** 20),
      ),
    )
    .addOption(
      flag("--max-input <megabytes>", "for one input of a profile")
        .argParser(integer(1, 2 ** 20))
        .default(NODE_DEFAULTS.maxInput),
    )
    .addOption(
      flag("--grace <duration>", "how long running jobs get when the node is stopped")
        .argParser(duration)
        .default(NODE_DEFAULTS.grace, "7s"),
    )
    .addOption(
      flag("--log-level <level>", "of the log on stdout: JSON lines, or plain ones on a terminal")
        .choices(["debug", "info", "warn", "error", "silent"])
        .default("info"),
    )
    // As a flag's variable, even "0" would turn it on.
    .option(
      "--watch",
      "reload the plugins, and apply the definitions, whenever their files change (env: MILLRACE_WATCH=1)",
      /^(1|true)$/i.test(process.env.MILLRACE_WATCH ?? ""),
    )
    .action(start);
}

async function start(folder: string, { grace, maxMemory, ...flags }: Flags): Promise<void> {
  refuseUrlAsFolder(folder);
  const token = process.env.MILLRACE_TOKEN || undefined;
  if (token !== undefined && !/^[!-~]+$/.test(token))
    throw new Error("MILLRACE_TOKEN must be printable ASCII without spaces, to fit an HTTP header");
  const secretKeys = keysInVariables(process.env);
  maxMemory ??= memoryFor(flags.maxThreads);
  // Their reader has gone, or their disk is full, and there is nowhere else to say so.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

  const signalled = (): Promise<string> =>
    new Promise((resolve) => {
      for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => resolve(signal));
    });
  const { startNode } = await import("../start.ts");
  const node = await startNode({ ...flags, folder, token, secretKeys, maxMemory }).catch((error: Error) => {
    // What had started by then would keep the process alive.
    const full = error instanceof StoreFull || /^(ENOSPC|EDQUOT)/.test(error.message);
    note(
      `error: ${full ? `the disk is full, so the node cannot start: ${error.message}. Free some space.` : error.message}`,
    );
    return process.exit(1);
  });
  const firstSignal = signalled();
  if (flags.tlsCert) process.on("SIGHUP", node.reloadTls);
  if (node.signInLink) process.stderr.write(`Sign in: ${node.signInLink}\n`);
  process.stderr.write(`Millrace is ready at ${node.url}\n`);

  node.log.info({ signal: await firstSignal }, "stopping: no more jobs are claimed, and the running ones may finish");
  const after = (milliseconds: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, milliseconds));
  // Another signal ends the grace, but not one that comes at once: npm passes on the Ctrl-C that the terminal sent too.
  await node.stop(Promise.race([after(grace), after(500).then(signalled)]));
  node.log.info("the node has stopped");
  process.stdout.write("", () => process.exit(0));
}
