import { mkdir, readFile, writeFile } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { defineActivity, definePlugin, PermanentError, z } from "@millrace/sdk";

const Loaded = z.object({ name: z.string(), rows: z.int(), cents: z.int() });

const load = defineActivity({
  description: "Reads one statement, whose lines are an account and an amount in cents",
  input: z.object({ file: z.object({ path: z.string(), name: z.string() }) }),
  async run({ file }, job) {
    const lines = new TextDecoder().decode(await readFile(job.path(file.path))).split(/\r\n?|\n/);
    let [rows, cents] = [0, 0];
    for (const [index, line] of lines.entries()) {
      if (/^[\s;]*$/.test(line)) continue;
      const amount = /^\s*\w+\s*;\s*(-?\d+)[\s;]*$/.exec(line)?.[1];
      if (amount === undefined) throw new PermanentError(`${file.name}, line ${index + 1}: expected "account;cents"`);
      rows++;
      cents += Number(amount);
    }
    // A real load takes a while.
    await setTimeout(500, undefined, { signal: job.signal });
    return { name: file.name, rows, cents };
  },
});

const check = defineActivity({
  description: "Checks that the day's statements balance",
  input: z.object({ day: z.string(), loaded: z.array(Loaded) }),
  run({ day, loaded }) {
    const cents = loaded.reduce((sum, each) => sum + each.cents, 0);
    if (cents !== 0) throw new PermanentError(`the statements of ${day} are off by ${cents} cents`);
    return { rows: loaded.reduce((sum, each) => sum + each.rows, 0) };
  },
});

const report = defineActivity({
  description: "Writes the day's report, one for each revision",
  input: z.object({ day: z.string(), rows: z.int() }),
  async run({ day, rows }, job) {
    const path = `reports/${day}-${job.run?.revisionId ?? 1}.txt`;
    await mkdir(job.path("reports", { write: true }), { recursive: true });
    await writeFile(job.path(path, { write: true }), `${day}: ${rows} rows, balanced\n`);
    return { path };
  },
});

export default definePlugin({ name: "bank", activities: { load, check, report } });
