import { type Argument, Command, type Option } from "commander";
import { clientCommand } from "../../core/src/cli/client/options.ts";
import { program } from "../../core/src/cli/program.ts";
import { UNDESCRIBED } from "./fields.ts";
import { blocks, capitalised, code, prose, table } from "./markdown.ts";

const CLIENT_OPTIONS = clientCommand(new Command(), "any").options;
const isClient = ({ options }: Command): boolean =>
  CLIENT_OPTIONS.every(({ flags }) => options.some((option) => option.flags === flags));

function termOf(argument: Argument): string {
  const name = `${argument.name()}${argument.variadic ? "..." : ""}`;
  return argument.required ? `<${name}>` : `[${name}]`;
}

const usageOf = (command: Command): string =>
  [command.parent === program ? "" : command.parent?.name(), command.name(), ...command.registeredArguments.map(termOf)]
    .join(" ")
    .trim();

/** As `--help` has it, with choices, default and variable. */
function rowOf(term: string, described: Argument | Option): string[] {
  const help = program.createHelp();
  const text = "flags" in described ? help.optionDescription(described) : help.argumentDescription(described);
  const required = "mandatory" in described && described.mandatory ? " (required)" : "";
  return [code(term), described.description ? prose(text) + required : UNDESCRIBED];
}

/** An option that an earlier subcommand has just the same is only named. `listed` has those. */
function rowsOf(command: Command, listed: Set<string>): string[][] {
  const shared = isClient(command) ? CLIENT_OPTIONS.map(({ flags }) => flags) : [];
  const own = command.options.filter(({ flags, hidden }) => !hidden && !shared.includes(flags));
  const again = own.filter((option) => listed.has(rowOf(option.flags, option).join()));
  const rows = [
    ...command.registeredArguments.filter(({ description }) => description).map((given) => rowOf(termOf(given), given)),
    ...own.filter((option) => !again.includes(option)).map((option) => rowOf(option.flags, option)),
  ];
  for (const row of rows) listed.add(row.join());
  const also = again.length > 0 ? `. Takes ${again.map(({ long }) => code(String(long))).join(", ")} as above` : "";
  const heading = [`**${code(usageOf(command))}**`, prose(capitalised(command.description() || UNDESCRIBED)) + also];
  return [heading, ...rows, ...command.commands.flatMap((subcommand) => rowsOf(subcommand, listed))];
}

export function commands(): string {
  const link = (command: Command): string => `[${code(command.name())}](#${command.name()})`;
  const alone = program.commands.filter((command) => !isClient(command));
  return blocks(
    "# Commands",
    "[The command line](../cli.md) says how commands reach a node, and what they print.",
    table(
      ["command", ""],
      program.commands.map((command) => [
        link(command),
        prose(capitalised(command.summary() || command.description())),
      ]),
    ),
    `All but ${alone.map(link).join(", ")} also take these:`,
    table(
      ["", ""],
      CLIENT_OPTIONS.map((option) => rowOf(option.flags, option)),
    ),
    ...program.commands.map((command) => blocks(`## ${command.name()}`, table(["", ""], rowsOf(command, new Set())))),
  );
}
