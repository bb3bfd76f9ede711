import { Redactor, type Sought, seek } from "@millrace/sdk/executor/redaction/redactor";
import type { GivenSecret } from "../../runner/messages.ts";

/** What a thread and its programs wrote last may come after the news of its end. */
const REMEMBERED_FOR = 10_000;
/** A thread looks for every value that it was ever given, and only its end makes it safe to forget them. */
const MOST = { values: 200, characters: 1_000_000 };

/** Redacts what a runner writes past its threads: native code, and programs that inherit its output. */
export class RunnerOutput {
  /** Made ready only when the runner prints, which is rare. */
  readonly #byThread = new Map<number, Map<string, Sought | undefined>>();

  /** False once the thread has had its fill. */
  gave(thread: number, secrets: GivenSecret[]): boolean {
    const values = this.#byThread.get(thread) ?? new Map();
    for (const { value } of secrets) values.set(value, values.get(value));
    this.#byThread.set(thread, values);
    return (
      values.size < MOST.values && [...values.keys()].reduce((sum, { length }) => sum + length, 0) < MOST.characters
    );
  }

  threadEnded(thread: number): void {
    if (this.#byThread.has(thread)) setTimeout(() => this.#byThread.delete(thread), REMEMBERED_FOR).unref();
  }

  redact(text: string): string {
    return this.#redactor().text(text);
  }

  /** For one stream. A value may be split over its chunks, so an end that could be the start of one waits for the next. */
  follow(stream: NodeJS.ReadableStream, print: (text: string) => void): void {
    let waiting = "";
    stream.on("data", (chunk: string) => {
      const redactor = this.#redactor();
      const text = redactor.text(waiting + chunk);
      const settled = redactor.settledLength(text);
      waiting = text.slice(settled);
      if (settled > 0) print(text.slice(0, settled));
    });
    stream.on("end", () => waiting && print(waiting));
  }

  #redactor(): Redactor {
    const all = new Map<string, Sought>();
    for (const values of this.#byThread.values()) {
      for (const [value, ready] of values) {
        const sought = ready ?? all.get(value) ?? seek(value);
        values.set(value, sought);
        all.set(value, sought);
      }
    }
    return new Redactor([...all.values()]);
  }
}
