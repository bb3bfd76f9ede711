import { tooLong } from "../limits.ts";

export interface Line {
  line: number;
  text: string;
}

export const LINE_BREAK = /\r\n|\n|\r/g;

export function lineBreaks(text: string): number {
  return text.includes("\n") || text.includes("\r") ? (text.match(LINE_BREAK) as string[]).length : 0;
}

/** The lines that are not blank, whichever way each ends. */
export async function* lines(texts: AsyncIterable<string>, limit: number): AsyncGenerator<Line[]> {
  let [line, open, afterReturn] = [1, "", false];
  const checked = (text: string): string => {
    if (text.length > limit) throw tooLong("a line", limit, line, "Check that the input is in this format");
    return text;
  };

  for await (const text of texts) {
    if (!text) continue;
    const pieces = (afterReturn && text.startsWith("\n") ? text.slice(1) : text).split(LINE_BREAK);
    afterReturn = text.endsWith("\r");
    pieces[0] = open + pieces[0];
    open = pieces.pop() as string;
    const batch: Line[] = [];
    for (const piece of pieces) {
      if (!isBlank(checked(piece))) batch.push({ line, text: piece });
      line++;
    }
    checked(open);
    if (batch.length > 0) yield batch;
  }
  if (!isBlank(open)) yield [{ line, text: open }];
}

/** Old programs end a file with Ctrl-Z. */
function isBlank(text: string): boolean {
  return text === "\x1a" || !/\S/.test(text);
}
