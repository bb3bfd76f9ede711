import { FIRST_ROWS } from "../table/header.ts";
import { LINE_BREAK } from "../text/lines.ts";

/** The dialect is found in this many characters. */
export const SAMPLE = 16_384;

/** On a tie the comma loses, since the cells of other files are full of commas. */
const DELIMITERS = ["\t", ";", "|", ","];
const QUOTED = /"(?<=(?:^|[,;\t|\r\n]) *")(?:[^"]|"")*"?/g;
const SEP_LINE = /^"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n]|$)/i;

export interface Dialect {
  delimiter: string;
  /** The length of Excel's `sep=` line, without its end. */
  skip: number;
}

export function findDialect(start: string, given: string | undefined): Dialect {
  const [sepLine = "", declared] = SEP_LINE.exec(start) ?? [];
  const lines = start
    .slice(sepLine.length, SAMPLE)
    .replace(QUOTED, "q")
    .split(LINE_BREAK)
    .filter((line) => /[^\s,;|]/.test(line))
    .slice(0, FIRST_ROWS);
  return { delimiter: given ?? declared ?? likeliest(lines), skip: sepLine.length };
}

/** The one that parts the longest run of lines, and parts them most evenly. */
function likeliest(lines: string[]): string {
  const scores = DELIMITERS.map((delimiter) => {
    const widths = lines.map((line) => line.split(delimiter).length);
    let [run, longest] = [0, 0];
    for (const width of widths) {
      run = width > 1 ? run + 1 : 0;
      longest = Math.max(longest, run);
    }
    // A semicolon in one cell of a single column is no delimiter.
    const stray = delimiter !== "," && longest < 2 && (widths[0] ?? 1) === 1 && Math.max(...widths) < 3;
    return stray ? -1 : longest - new Set(widths.filter((width) => width > 1)).size / (FIRST_ROWS + 1);
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))] as string;
}
