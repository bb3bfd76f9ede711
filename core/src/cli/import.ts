import type { Command } from "commander";
import { jsonOption } from "./client/options.ts";
import { hanging, note, oneLine, print, printJson } from "./output/terminal.ts";
import { readText, sourceOf } from "./read-text.ts";

interface Options {
  system?: boolean;
  timeZone?: string;
  prefix: string;
  json?: boolean;
}

export function registerImport(program: Command): void {
  program
    .command("import")
    .description("turn another scheduler's settings into definitions")
    .command("crontab")
    .description("print a crontab's lines as disabled rules, to review and then apply")
    .argument("[file]", "- is stdin, as in: crontab -l | millrace import crontab", "-")
    .option("--system", "each line names a user before its command (the default for /etc/crontab and cron.d)")
    .option("--time-zone <name>", "that of the machine whose crontab it is (default: this machine's)")
    .option("--prefix <text>", "begins each rule's name", "cron")
    .addOption(jsonOption())
    .action(async (file: string, options: Options) => {
      if (file === "-" && process.stdin.isTTY) throw new Error('name a file, or pipe "crontab -l" in.');
      if (!/^[a-z0-9][\w.-]{0,39}$/i.test(options.prefix))
        throw new Error("--prefix must be up to 40 letters, digits, dots and dashes.");
      const { readCrontab } = await import("./import/crontab.ts");
      const { rulesOf } = await import("./import/crontab-rules.ts");
      const { toYaml } = await import("./output/yaml.ts");
      const isSystem = options.system || /(^|\/)(etc\/crontab$|cron\.d\/)/.test(file) || undefined;
      const { entries, faults } = readCrontab(await readText(file), isSystem);
      const timeZone = options.timeZone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";
      const rules = rulesOf(entries, { prefix: options.prefix, timeZone }, faults);

      const problems = faults
        .sort((a, b) => a.line - b.line)
        .map(({ line, message }) => `${sourceOf(file)}:${line}: ${message}`);
      for (const problem of problems) note(hanging(`error: ${problem}`));
      if (problems.length > 0) process.exitCode = 1;
      if (options.json) return printJson({ items: rules, problems });
      if (rules.length === 0) return note(`No line of ${sourceOf(file)} became a rule.`);
      const documents = rules.map(({ notes, ...rule }) =>
        [...notes.map((text) => `# ${oneLine(text)}`), toYaml(rule)].join("\n"),
      );
      print(documents.join("\n---\n"));
      note("The rules are disabled. Read the comments above each, save them in definitions/, and apply them.");
    });
}
