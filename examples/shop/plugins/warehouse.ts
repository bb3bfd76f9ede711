import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { defineActivity, definePlugin, z } from "@millrace/sdk";

const FOLDER = "exchange/out";
/** Stands in for the walk to a shelf. */
const MILLISECONDS_AN_ITEM = 1200;

const Order = z.object({
  orderId: z.string(),
  branch: z.string(),
  items: z.array(z.object({ sku: z.string(), quantity: z.int().min(1) })),
});

const Parcel = z.object({ orderId: z.string(), branch: z.string(), pieces: z.int() });

const collect = defineActivity({
  description: "Reads the orders that the profile has delivered",
  async run(_, job) {
    await mkdir(job.path(FOLDER, { write: true }), { recursive: true });
    const files = (await readdir(job.path(FOLDER))).filter((name) => name.endsWith(".json"));
    const texts = await Promise.all(files.map((name) => readFile(job.path(`${FOLDER}/${name}`), "utf8")));
    return { files, orders: texts.flatMap((text) => JSON.parse(text)) };
  },
});

const pick = defineActivity({
  description: "Takes an order's items from the shelves",
  input: Order,
  async run({ orderId, branch, items }, job): Promise<z.infer<typeof Parcel>> {
    for (const [done, item] of items.entries()) {
      job.progress({ done, total: items.length });
      await setTimeout(MILLISECONDS_AN_ITEM, undefined, { signal: job.signal });
      job.log.info("picked", item);
    }
    return { orderId, branch, pieces: items.reduce((sum, item) => sum + item.quantity, 0) };
  },
});

const load = defineActivity({
  description: "Loads the parcels, and deletes the files that their orders came in",
  input: z.object({ parcels: z.array(Parcel), files: z.array(z.string().regex(/^[^/\\]+\.json$/)) }),
  async run({ parcels, files }, job) {
    for (const name of files) await rm(job.path(`${FOLDER}/${name}`, { write: true }), { force: true });
    return { parcels: parcels.length, stops: [...new Set(parcels.map((parcel) => parcel.branch))].sort() };
  },
});

export default definePlugin({
  name: "warehouse",
  description: "Picks and dispatches the bakery's orders",
  activities: { collect, pick, load },
});
