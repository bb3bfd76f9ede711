import { unknownName } from "../../kernel/refusal.ts";

export type Variables = Record<string, string | number>;

const ITEM = /\$\{([^{}]*)\}/g;
const PARTS: Record<string, (date: Date) => string> = {
  yyyy: (date) => String(date.getUTCFullYear()),
  yy: (date) => String(date.getUTCFullYear()).slice(-2),
  mm: (date) => String(date.getUTCMonth() + 1).padStart(2, "0"),
  m: (date) => String(date.getUTCMonth() + 1),
  dd: (date) => String(date.getUTCDate()).padStart(2, "0"),
  d: (date) => String(date.getUTCDate()),
};

/** A cycle's date has no time, so `mm` can only be the month, and letter case does not matter. */
function formatted(cycleDate: string, format: string): string {
  return format.replace(/([a-z])\1*/gi, (letters) => {
    const part = PARTS[letters.toLowerCase()];
    if (part) return part(new Date(cycleDate));
    throw new RangeError(`"${letters}" is no part of a date. Write it with yyyy, yy, MM, M, dd and d.`);
  });
}

/** Puts in the variables and the cycle's date, each through `quoted`. Throws a RangeError for an unknown one. */
export function fill(text: string, variables: Variables, cycleDate: string, quoted = (value: string) => value): string {
  return text.replace(ITEM, (_item, inside: string) => {
    const [name = "", ...format] = inside.trim().split(":");
    if (name === "cycleDate") return quoted(formatted(cycleDate, format.join(":") || "yyyy-MM-dd"));
    if (format.length === 0 && Object.hasOwn(variables, name)) return quoted(String(variables[name]));
    const known = [...Object.keys(variables), "cycleDate"];
    throw new RangeError(`the variable ${unknownName(name, known, "Add it to the settings' `variables`.")}`);
  });
}
