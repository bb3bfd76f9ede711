import { createInterface } from "node:readline";
import { Writable } from "node:stream";

/** Asks on the terminal for one line, and does not show what is typed. */
export function askHidden(question: string): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  // The echo is off before the question shows, so a quick answer stays hidden too.
  const lines = createInterface({ input: process.stdin, output: nowhere, terminal: true, historySize: 0 });
  process.stderr.write(question);
  return new Promise((resolve, reject) => {
    lines.once("line", (line) => {
      resolve(line);
      lines.close();
    });
    lines.once("close", () => {
      process.stderr.write("\n");
      reject(new Error("no answer was given, and nothing was changed"));
    });
  });
}
