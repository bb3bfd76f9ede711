export const code = (text: string): string => `\`${text}\``;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Outside code, `<name>` would be taken for a tag and `*` for emphasis. */
export const prose = (text: string): string =>
  text.replace(/`[^`]*`|[<*]/g, (part) => (part.length === 1 ? `\\${part}` : part));

export function table(heads: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `|${cells.map((cell) => `${cell && ` ${cell}`} `.replaceAll("|", "\\|")).join("|")}|`;
  return rows.length === 0 ? "" : [heads, heads.map(() => "---"), ...rows].map(line).join("\n");
}

export const blocks = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join("\n\n");
