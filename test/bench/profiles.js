import { execFile } from "node:child_process";
import { once } from "node:events";
import { createReadStream, createWriteStream, rmSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { timed } from "./backlog.js";
import { memoryOf } from "./memory.js";
import { percentile } from "./statistics.js";
import { CALLERS, wrk } from "./wrk.js";

const MB = 2 ** 20;
const receive = { channel: "http" };
const map = {
  fields: { id: "OrderNo", customer: "Customer", item: "Item", note: "Note", total: "=$number(Qty) * $number(Price)" },
};

const order = (number) => ({
  OrderNo: `PO${String((number * 7919) % 1e9).padStart(9, "0")}`,
  Customer: `Customer ${number % 5003}`,
  Item: `A-${number % 911}`,
  Qty: String(1 + (number % 12)),
  Price: `${number % 500}.25`,
  Note: "Deliver to the back door before noon",
});

function* csvOf(bytes) {
  yield `${Object.keys(order(0)).join()}\n`;
  for (let [number, size] = [0, 0]; size < bytes; ) {
    const text = Array.from({ length: 1000 }, () => `${Object.values(order(number++)).join()}\n`).join("");
    size += text.length;
    yield text;
  }
}

async function upload({ url, headers }, profile, body) {
  const sending = request(`${url}/hooks/${profile}`, { method: "POST", headers });
  if (typeof body === "string") sending.end(body);
  else body.pipe(sending);
  const [answer] = await once(sending, "response");
  const accepted = await json(answer);
  if (answer.statusCode !== 202) throw new Error(`the hook answered ${answer.statusCode}: ${accepted.detail}`);
  return accepted.id;
}

async function untilIdle(subject) {
  for (;;) {
    const { all, succeeded, failed } = await subject.counts();
    if (failed > 0) throw new Error(`${failed} jobs failed`);
    if (succeeded === all) return all;
    await sleep(20);
  }
}

export const profileMeasures = {
  /** From the upload's first byte to the job's end, while the API is asked ten times a second. */
  async "profile-large"(subject, { megabytes }) {
    const [input, output] = ["input.csv", "bare.ndjson"].map((name) => join(subject.folder, name));
    await pipeline(Readable.from(csvOf(megabytes * MB)), createWriteStream(input));
    const bare = fileURLToPath(new URL("programs/bare-conversion.js", import.meta.url));
    const bareMs = Number((await promisify(execFile)(process.execPath, [bare, input, output])).stdout);
    const expected = statSync(output).size;
    rmSync(output);

    await subject.call("PUT", "/profiles/large", {
      receive,
      parse: { format: "csv" },
      map,
      format: { format: "ndjson" },
    });
    await subject.resume();
    let [converted, largeMemory, largeAnswer] = [undefined, 0, 0];
    const converting = timed(async () => {
      const id = await upload(subject, "large", createReadStream(input));
      await untilIdle(subject);
      converted = await subject.outputOf(id);
    });
    const watch = async () => {
      while (!converted) {
        largeAnswer = Math.max(largeAnswer, await timed(() => subject.call("GET", "/jobs?limit=1")));
        largeMemory = Math.max(largeMemory, memoryOf(subject.pids).rss);
        await sleep(100);
      }
    };
    const [ownMs] = await Promise.all([converting, watch()]);
    if (converted.counts.bytesWritten !== expected)
      throw new Error("the profile and the bare script wrote other results");
    const perSecond = (ms) => (1000 * statSync(input).size) / MB / ms;
    return { largeSpeed: perSecond(ownMs), bareSpeed: perSecond(bareMs), largeMemory, largeAnswer };
  },

  /** Counted until the last job has succeeded, after a load of the same length to warm up. */
  async "profile-hooks"(subject, { seconds }) {
    await subject.call("PUT", "/profiles/small", { receive, parse: { format: "json" }, map });
    await subject.resume();
    const load = async () => {
      await wrk(
        subject.folder,
        { url: `${subject.url}/hooks/small`, headers: subject.headers, body: order(1) },
        seconds,
      );
      return untilIdle(subject);
    };
    const before = await load();
    const began = performance.now();
    return { hooks: (1000 * ((await load()) - before)) / (performance.now() - began) };
  },

  /** Texts that one backup has, that a few have, that all have, and that none has. */
  async "profile-search"(subject, { backups }) {
    await subject.call("PUT", "/profiles/indexed", { receive, backup: { index: true } });
    await subject.resume();
    let sent = 0;
    const sender = async () => {
      while (sent < backups) await upload(subject, "indexed", JSON.stringify(order(sent++)));
    };
    await Promise.all(Array.from({ length: CALLERS }, sender));
    await untilIdle(subject);
    await upload(subject, "indexed", "the very last");
    const search = async (q) => (await subject.call("GET", `/backups?q=${encodeURIComponent(q)}`)).items;
    while ((await search("the very last")).length === 0) await sleep(100);

    const times = [];
    for (let round = 0; round < 20; round++) {
      const { OrderNo, Customer } = order(Math.floor((round * backups) / 20));
      for (const q of [OrderNo.toLowerCase(), `${Customer}"`, "back door", `nowhere ${round}`]) {
        const check = async () => {
          if (((await search(q)).length === 0) !== q.startsWith("nowhere"))
            throw new Error(`the search for ${q} is wrong`);
        };
        times.push(await timed(check));
      }
    }
    return { search: percentile(times, 0.5), searchWorst: Math.max(...times) };
  },
};
