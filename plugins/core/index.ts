import { setTimeout } from "node:timers/promises";
import { defineActivity, definePlugin, z } from "@millrace/sdk";

/** A timer fires at once when it is set for longer than this. */
const LONGEST_TIMER = 2 ** 31 - 1;

export default definePlugin({
  name: "core",
  description: "Activities for trying out a node",
  activities: {
    echo: defineActivity({
      description: "Returns its input",
      run: (input) => input,
    }),
    sleep: defineActivity({
      description: "Waits for `ms` milliseconds",
      input: z.object({ ms: z.number().min(0).max(LONGEST_TIMER).describe("How many milliseconds") }),
      run: ({ ms }, job) => setTimeout(ms, { ms }, { signal: job.signal }),
    }),
  },
});
