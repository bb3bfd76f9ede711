/** Reads a crontab as Vixie cron and cronie do. */

export interface Entry {
  line: number;
  text: string;
  /** Five fields, or a nickname such as `@daily`. */
  when: string;
  user?: string;
  command: string;
  /** What followed an unescaped `%`. */
  stdin?: string;
  /** As they were set by the lines above it. */
  variables: Readonly<Record<string, string>>;
  /** The comment just above it. */
  comment?: string;
}

export interface Fault {
  line: number;
  message: string;
}

const MOST = { lines: 10_000, variables: 100, characters: 10_000 };
const VARIABLE = /^([A-Za-z_]\w*)\s*=\s*(.*)$/;
const TIMED = /^(@\w+|[\d*?]\S*(?:\s+\S+){4})\s+(.+)$/;

/** Unless it is said, a crontab is taken for the system's if a command would begin with the word `root`. */
export function readCrontab(text: string, isSystem?: boolean): { entries: Entry[]; faults: Fault[] } {
  const lines = text.trimEnd().split(/\r\n?|\n/, MOST.lines + 1);
  if (lines.length > MOST.lines) throw new Error(`the crontab has more than ${MOST.lines} lines. Split it.`);
  const tidied = lines.map((line) => line.trim());
  const hasUsers =
    isSystem ?? tidied.some((line) => line.length <= MOST.characters && /^root\s/.test(TIMED.exec(line)?.[2] ?? ""));
  const [entries, faults] = [[] as Entry[], [] as Fault[]];
  let variables: Entry["variables"] = {};

  for (const [index, text] of tidied.entries()) {
    const line = index + 1;
    if (text === "" || text.startsWith("#")) continue;
    if (text.length > MOST.characters)
      throw new Error(`line ${line} has more than ${MOST.characters} characters. Is this a crontab?`);
    const [, name, value = ""] = VARIABLE.exec(text) ?? [];
    if (name) {
      variables = { ...variables, [name]: value.replace(/^(["'])(.*)\1$/, "$2") };
      if (Object.keys(variables).length > MOST.variables)
        throw new Error(`the crontab sets more than ${MOST.variables} variables.`);
      continue;
    }
    const [, when, rest = ""] = TIMED.exec(text) ?? [];
    const [, user, command] = hasUsers ? (/^([\w.$:/-]+)\s+(.+)$/.exec(rest) ?? []) : [rest, undefined, rest];
    if (!when || !command || user?.startsWith("/")) {
      const wanted = `five time fields${hasUsers ? ", a user" : ""} and a command`;
      faults.push({
        line,
        message: `this is neither a comment, nor NAME=value, nor ${wanted}. Mend it, or put # before it.`,
      });
    } else if (/^[\d*?][\d*?,/#-]*\s/.test(user ? `${user} ` : command)) {
      faults.push({ line, message: "this has more than the five time fields of a crontab. Write its rule by hand." });
    } else {
      const comment = /^#+\s*(.+)/.exec(tidied[index - 1] ?? "")?.[1];
      entries.push({
        line,
        text,
        when: when.replace(/\s+/g, " "),
        user,
        ...splitAtPercent(command),
        variables,
        comment,
      });
    }
  }
  return { entries, faults };
}

function splitAtPercent(text: string): Pick<Entry, "command" | "stdin"> {
  const marked = text.replace(/\\.|%/g, (found) => (found === "%" ? "\n" : found === "\\%" ? "%" : found));
  const [command = "", ...input] = marked.split("\n");
  return { command: command.trim(), stdin: input.length > 0 ? input.join("\n") : undefined };
}
