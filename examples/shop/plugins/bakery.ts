import { mkdir, readdir, writeFile } from "node:fs/promises";
import { defineActivity, definePlugin } from "@millrace/sdk";

const BRANCHES = ["Brno", "Košice", "Linz", "Plzeň", "Žilina"];
const GOODS = ["FLR-RYE-25;23,49", "FLR-SPL-10;18,75", "YST-DRY-01;6,20", "SLT-SEA-05;4,10", "BSK-OVL-28;11,90"];
const FIRST_NUMBER = 20_001;
const MOST_FILES_WAITING = 30;

/** One order in twenty has a typing error, for the profile to reject. */
function rowsOf(number: number): string[] {
  return Array.from({ length: 1 + (number % 3) }, (_, line) => {
    const quantity = number % 20 === 5 && line === 0 ? "1O" : 1 + ((number * (line + 3)) % 12);
    return [`SO-${number}`, BRANCHES[number % BRANCHES.length], GOODS[(number + line) % GOODS.length], quantity].join(
      ";",
    );
  });
}

const order = defineActivity({
  description: "Writes a file of made-up orders, unless the shop has fallen behind",
  async run(_, job) {
    const folders = ["exchange/in", "exchange/out"].map((folder) => job.path(folder, { write: true }));
    for (const folder of folders) await mkdir(folder, { recursive: true });
    const waiting = (await Promise.all(folders.map((folder) => readdir(folder)))).flat();
    if (waiting.length >= MOST_FILES_WAITING)
      return job.progress(`Waiting: ${waiting.length} files are not dispatched`);

    const first = Number((await job.state.get("next")) ?? FIRST_NUMBER);
    const numbers = Array.from({ length: 2 + Math.floor(Math.random() * 7) }, (_, step) => first + step);
    await job.state.set("next", first + numbers.length);
    const rows = ["OrderNo;Branch;Sku;Price;Qty", ...numbers.flatMap(rowsOf)];
    await writeFile(job.path(`exchange/in/orders-${first}.csv`, { write: true }), `${rows.join("\r\n")}\r\n`);
    job.log.info(`Ordered SO-${first} to SO-${numbers.at(-1)}`);
  },
});

export default definePlugin({
  name: "bakery",
  description: "Stands in for a partner who orders",
  activities: { order },
});
