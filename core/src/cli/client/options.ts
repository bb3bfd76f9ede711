import { type Command, Option } from "commander";

export interface ClientOptions {
  url?: string;
  token?: string;
  json?: boolean;
}

export const jsonOption = (): Option => new Option("--json", "print JSON");

/** Adds a command that talks to a node. It and its subcommands find its options in `optsWithGlobals()`. */
export function clientCommand(program: Command, name: string): Command {
  return program
    .command(name)
    .addOption(new Option("--url <url>", "the node's address (default: that in ./data/url)").env("MILLRACE_URL"))
    .addOption(new Option("--token <token>", "the API token (default: that in ./data)").env("MILLRACE_TOKEN"))
    .addOption(jsonOption())
    .hook("preAction", (_own, acting) => refuseBlanks(acting));
}

/** A shell variable that is not set must not widen a filter. */
function refuseBlanks(command: Command): void {
  const blank = command.options.find((option) => {
    const name = option.attributeName();
    return command.getOptionValue(name) === "" && command.getOptionValueSource(name) === "cli";
  });
  if (blank) throw new Error(`${blank.long} is empty. Give a value, or leave the option out.`);
}

/** Adds the subcommand that also runs when none is named. */
export function defaultCommand(parent: Command, name: string, description: string): Command {
  return parent
    .command(name, { isDefault: true })
    .description(`${description} (the default)`)
    .allowExcessArguments()
    .hook("preAction", ({ args: [stray] }) => {
      if (stray !== undefined) throw new Error(outOfPlace(parent, stray));
    });
}

/** What `--wait` does for a job, a run or a change. */
export const FOLLOW = "follow it to its end, and fail unless it succeeds";

/** `plugin` and `plugins` are easily taken for each other. */
export function outOfPlace(group: Command, verb: string): string {
  const verbsOf = (command: Command): string[] => command.commands.map((each) => each.name());
  const singular = (command: Command): string => command.name().replace(/s$/, "");
  const twin = group.parent?.commands.find(
    (each) => singular(each) === singular(group) && verbsOf(each).includes(verb),
  );
  const mend = twin
    ? `Did you mean "millrace ${twin.name()} ${verb}"?`
    : `After "millrace ${group.name()}" comes one of: ${verbsOf(group).join(", ")}.`;
  return `"${verb}" is out of place. ${mend}`;
}

/** Adds `--wait` and `--no-wait`, so that a script need not know which is the default. */
export function addWait(command: Command, what: string, { byDefault = false } = {}): Command {
  const mark = (isDefault: boolean): string => (isDefault ? " (the default)" : "");
  return command
    .option("--wait", what + mark(byDefault))
    .option("--no-wait", `return at once${mark(!byDefault)}`)
    .setOptionValueWithSource("wait", byDefault, "default");
}

export const yesOption = (description: string): Option => new Option("-y, --yes", description);

export const stateOption = (states: readonly string[]): Option =>
  new Option("--state <state>", "only those in this state").choices(states);

export const inputFileOption = (): Option => new Option("--input-file <file>", "read the JSON from a file; - is stdin");

export const databaseOption = (): Option =>
  new Option("--database <url>", "a postgres:// URL, or a libSQL file (default: data/millrace.db)").env(
    "MILLRACE_DATABASE",
  );

/** A database's URL would make a valid path, with its password in a folder's name. */
export function refuseUrlAsFolder(folder: string): void {
  if (/^[a-z][a-z+]+:\/\//i.test(folder))
    throw new Error("a URL stands where the project's folder belongs. Put --database before a database's URL.");
}
