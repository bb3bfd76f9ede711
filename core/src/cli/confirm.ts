import { createInterface } from "node:readline/promises";
import { oneLine } from "./output/terminal.ts";

/** Throws unless the person at the terminal says yes. */
export async function confirm(question: string): Promise<void> {
  if (!process.stdin.isTTY) throw new Error(`${question} There is no terminal to ask on: add --yes.`);
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => lines.once("close", () => resolve("")));
  const answer = await Promise.race([lines.question(`${oneLine(question)} [y/N] `).catch(() => ""), closed]);
  lines.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new Error("it was not confirmed, and nothing was done");
}
