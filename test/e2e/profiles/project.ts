export const csv = { format: "csv" };

export const ORDERS = "OrderNo,Qty,Price\n00123,2,1.5\nA2,10,0.25\n";

export const converting = {
  parse: csv,
  map: { fields: { id: "OrderNo", total: "=$number(Qty) * $number(Price)" } },
};

/** A plugin with one of each thing that a profile can use. */
export const files = {
  "plugins/mill.ts": `
    import { appendFileSync, existsSync, readFileSync } from "node:fs";
    import { buffer } from "node:stream/consumers";
    import { setTimeout } from "node:timers/promises";
    import { gunzipSync } from "node:zlib";
    import { definePlugin, PermanentError, secret, z } from "@millrace/sdk";

    const note = (file, value) => appendFileSync(file, JSON.stringify(value) + "\\n");

    export default definePlugin({
      name: "mill",
      activities: {
        shout: {
          input: z.object({ word: z.string() }),
          run({ word }, job) {
            if (word === "bad") throw new PermanentError("no bad words");
            job.enqueue("core.echo", word, { delay: "1h" });
            return word === "twice" ? [{ word }, { word }] : { word: word.toUpperCase() };
          },
        },
        gate: {
          async run({ file }, job) {
            while (!existsSync(file)) await setTimeout(10, null, { signal: job.signal });
            return { file };
          },
        },
      },
      extensions: {
        unpack: { beforeParse: async (_conversion, bytes) => ({ bytes: gunzipSync(await buffer(bytes)) }) },
        sift: {
          afterParse: ({ source }, { word }) =>
            word === "skip" ? { skip: true } : word === "veto" ? { veto: "not this one" } : { record: { word, from: source.name } },
          afterDelivery({ job, profile }, { channel, record }) {
            note(profile + ".told", [channel, record?.word ?? null]);
            throw new Error("only logged");
          },
        },
      },
      formats: {
        words: {
          reader: {
            options: z.strictObject({ between: z.string().refine((text) => text !== "x", "is a letter").default(" ") }),
            async *read(bytes, { between }) {
              yield String(await buffer(bytes)).split(between).map((word) => ({ line: 1, value: { word } }));
            },
          },
          writer: {
            extension: "txt",
            contentType: () => "text/html",
            async *write(batches, _options, target) {
              for await (const records of batches)
                for (const [at, { word }] of records.entries())
                  if (word === "unspeakable") target.reject(at, "it cannot be written");
                  else yield Buffer.from(word + ";");
            },
          },
        },
      },
      channels: {
        notes: {
          sender: {
            options: z.strictObject({ file: z.string(), key: secret().optional() }),
            open: ({ file, key }) => ({ send: async ({ bytes }) => note(file, [key, String(await buffer(bytes()))]) }),
          },
          receiver: {
            options: z.strictObject({ file: z.string() }),
            async listen({ file }, inbox) {
              while (!inbox.signal.aborted) {
                inbox.alive();
                const taken = (await inbox.cursor.get()) ?? 0;
                const line = existsSync(file) && readFileSync(file, "utf8").split("\\n")[taken];
                if (line) await inbox.accept({ body: Buffer.from(line), id: line, cursor: taken + 1 });
                else await setTimeout(20);
              }
            },
          },
        },
      },
    });`,
};

export const words = { format: "mill.words" };

/** A node on PostgreSQL makes no key for secrets by itself. */
export const env = { MILLRACE_SECRET_KEY: "k".repeat(32) };
