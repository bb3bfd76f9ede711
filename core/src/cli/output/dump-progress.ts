import type { Part } from "../../store/dump/format.ts";
import { note, oneLine } from "./terminal.ts";

const TELL_EVERY = 2000;

/** Counts the rows of a dump as they pass, and tells how far a long one has come. */
export class DumpProgress {
  #rows = 0;
  #bytes = 0;

  async *follow(parts: AsyncIterable<Part>): AsyncGenerator<Part> {
    let toldAt = performance.now();
    let table = "";
    for await (const part of parts) {
      yield part;
      if ("heading" in part) table = oneLine(part.heading.table);
      if (!("rows" in part)) continue;
      this.#rows += part.rows.length;
      for (const row of part.rows) this.#bytes += row.length;
      if (performance.now() - toldAt < TELL_EVERY) continue;
      toldAt = performance.now();
      note(`${this.total} so far, now in ${table}…`);
    }
  }

  get total(): string {
    return `${this.#rows.toLocaleString("en")} rows (${(this.#bytes / 2 ** 20).toFixed(1)} MB)`;
  }
}
