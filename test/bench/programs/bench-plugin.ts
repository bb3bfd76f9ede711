import { setTimeout as sleep } from "node:timers/promises";
import { defineActivity, definePlugin, z } from "@millrace/sdk";
import compute from "./compute.js";

const input = z.object({ id: z.string(), text: z.string() });

export default definePlugin({
  name: "bench",
  activities: {
    noop: defineActivity({ input, run() {} }),
    lateness: defineActivity({ run: (_input, job) => Date.now() - Date.parse(job.occurrence?.dueAt ?? "") }),
    clock: defineActivity({ input, run: () => Number(process.hrtime.bigint()) / 1e6 }),
    compute: defineActivity({ input: z.object({ rounds: z.number() }), run: compute }),
    wait: defineActivity({ input, run: () => sleep(100) }),
    fail: defineActivity({
      input,
      run({ id }) {
        throw new Error(`order ${id} was refused with status ${400 + (Number(id) % 5)}`);
      },
    }),
  },
});
