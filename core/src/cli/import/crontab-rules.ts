import { basename } from "node:path/posix";
import { readCron } from "../../features/rules/schedule/cron.ts";
import { Zone } from "../../features/rules/schedule/zone.ts";
import { Refusal } from "../../kernel/refusal.ts";
import type { Entry, Fault } from "./crontab.ts";

export interface ImportedRule {
  /** What to look at before it is enabled. */
  notes: string[];
  kind: "rule";
  name: string;
  spec: Record<string, unknown>;
}

/** These steer cron itself, and are not for the command. */
const OF_CRON = ["CRON_TZ", "MAILTO", "MAILFROM", "RANDOM_DELAY", "SHELL", "CONTENT_TYPE"];
const SOUNDS_SECRET = /PASS|PWD|SECRET|TOKEN|KEY/i;
const PLAIN_WORDS = /^[\w/.,:+@%-]+(\s+[\w/.,:+@%=-]+)*$/;
const SAYS_LITTLE = /^(cd|test|\[|\]|env|nice|sudo|flock|timeout|run-parts|(ba|da|z)?sh|python[\d.]*|php|perl|node)$/;

/** Adds to `faults` the entries that cannot become rules. */
export function rulesOf(
  entries: Entry[],
  options: { prefix: string; timeZone: string },
  faults: Fault[],
): ImportedRule[] {
  const uses = new Map<string, number>();
  const taken = new Set<string>();
  return entries.flatMap((entry) => {
    try {
      const notes = [`line ${entry.line}: ${entry.text}`, ...notesOn(entry)];
      const timeZone = entry.variables.CRON_TZ || options.timeZone;
      Zone.named(timeZone);
      const spec = {
        ...(entry.comment && { description: entry.comment.slice(0, 1000) }),
        group: options.prefix,
        enabled: false,
        schedule: scheduleOf(entry.when),
        timeZone,
        overdue: "ignore",
        overlap: "allow",
        task: { activity: "shell.run", input: inputOf(entry, notes) },
      };
      const stem = `${options.prefix}-${stemOf(entry.command)}`;
      let [name, use] = [stem, uses.get(stem) ?? 1];
      while (taken.has(name)) name = `${stem}-${++use}`;
      uses.set(stem, use);
      taken.add(name);
      return [{ notes, kind: "rule", name, spec }];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      faults.push({ line: entry.line, message: error.faults[0]?.message ?? error.message });
      return [];
    }
  });
}

function scheduleOf(when: string): object {
  if (when.toLowerCase() === "@reboot") return { type: "startup" };
  const fields = when.split(" ");
  const [, , day = "*", , weekday = "*"] = fields;
  // Cron wants both day fields to match if either begins with a star, as in */2. The "+" says so.
  const needsBoth = day !== "*" && weekday !== "*" && (day.startsWith("*") || weekday.startsWith("*"));
  const expression = needsBoth ? fields.with(4, `+${weekday}`).join(" ") : when;
  readCron(expression);
  return { type: "cron", expression };
}

function notesOn({ user, stdin, variables: { MAILTO, TZ, CRON_TZ } }: Entry): string[] {
  return [
    user && `Cron ran it as ${user}. Here it runs as the node's user.`,
    stdin !== undefined &&
      "Cron takes all after an unescaped % as the command's input. If that was not meant, mend it.",
    MAILTO && `Cron mailed its output to ${MAILTO}. Here it is in the job's log.`,
    TZ && !CRON_TZ && "TZ is set for the command only. If cron went by it too, put it in timeZone.",
  ].filter((note) => typeof note === "string" && note !== "") as string[];
}

/** In a task's input, a text that begins with one "=" is an expression. */
const literal = (text: string): string => (text.startsWith("=") ? `=${text}` : text);

function inputOf({ command, stdin, variables }: Entry, notes: string[]): object {
  const input: Record<string, unknown> = programOf(command, variables.SHELL || "/bin/sh", notes);
  if (stdin !== undefined) input.stdin = literal(stdin.endsWith("\n") ? stdin : `${stdin}\n`);
  for (const [name, value] of Object.entries(variables)) {
    const field = SOUNDS_SECRET.test(name) ? "secretEnv" : "env";
    if (!OF_CRON.includes(name)) input[field] = { ...(input[field] as object), [name]: literal(value) };
  }
  if (input.secretEnv)
    notes.push("secretEnv is in plain text here. Put {secret: <name>} for each value before you commit this file.");
  return input;
}

function programOf(command: string, shell: string, notes: string[]): { program: string; args: string[] } {
  if (PLAIN_WORDS.test(command)) {
    const [path = "", ...args] = command.split(/\s+/);
    notes.push(`Needs services/${basename(path)}: a copy of ${path}, or a script that runs it.`);
    return { program: basename(path), args: args.map(literal) };
  }
  notes.push(`Needs a shell: services/${basename(shell)}, with the lines #!/bin/sh and exec ${shell} "$@"`);
  return { program: basename(shell), args: ["-c", literal(command)] };
}

/** The first word that tells something of the command. */
function stemOf(command: string): string {
  const words = command.replace(/^cd\s+\S+/, "").split(/[\s;&|<>(){}"']+/);
  const names = words.filter((word) => !/^-|=|^\d+$/.test(word)).map((word) => basename(word));
  const name = names.find((each) => /[a-z]/i.test(each) && !SAYS_LITTLE.test(each)) ?? "job";
  return (
    name
      .replace(/\.(sh|py|php|pl|js|rb)$/, "")
      .normalize("NFD")
      .replace(/[^\w.-]/g, "")
      .slice(0, 60) || "job"
  );
}
