import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { connect } from "../api.js";

export async function startPrototype(scope) {
  const program = fileURLToPath(new URL("../programs/prototype-server.js", import.meta.url));
  const { match } = await scope.start(process.execPath, [program], /ready at (\S+)\n/);
  const call = connect(scope, match[1]);
  return {
    resume() {},
    addClocked: async (input) => (await call("POST", "/jobs", { activity: "bench.clock", input })).id,
    async outputOf(id) {
      for (; ; await sleep(15)) {
        const { state, output } = await call("GET", `/jobs/${id}`);
        if (state === "succeeded") return Number(output);
      }
    },
  };
}
