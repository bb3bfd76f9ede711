import { type Command, Option } from "commander";

export interface ClientOptions {
  url?: string;
  token?: string;
  json?: boolean;
}

/** Adds a command that talks to a node. It and its subcommands find its options in `optsWithGlobals()`. */
export function clientCommand(program: Command, name: string): Command {
  return program
    .command(name)
    .addOption(new Option("--url <url>", "the node's address (default: that in ./data/url)").env("MILLRACE_URL"))
    .addOption(new Option("--token <token>", "the API token (default: that in ./data)").env("MILLRACE_TOKEN"))
    .option("--json", "print JSON");
}

/** Adds `list`, which also runs when no subcommand is named. */
export function listCommand(parent: Command): Command {
  return parent
    .command("list", { isDefault: true })
    .allowExcessArguments()
    .hook("preAction", ({ args: [stray] }) => {
      if (stray === undefined) return;
      const names = parent.commands.map((command) => command.name()).join(", ");
      throw new Error(`"${stray}" is out of place. After "millrace ${parent.name()}" comes one of: ${names}.`);
    });
}
