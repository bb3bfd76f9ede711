import { FlowStatus, RunView, StartedRun } from "@millrace/sdk/api";
import { milliseconds } from "../../../kernel/duration.ts";
import { definitionRoutes } from "../../../routing/definitions.ts";
import { json, nameIn, type Route, route, STARTERS, VIEWERS } from "../../../routing/route.ts";
import { IDEMPOTENCY_KEY, TRACE_HEADERS, Wait, withKeyOf, withTraceOf } from "../../../routing/starting.ts";
import type { Runs } from "../runs.ts";
import { StartRequest } from "../spec.ts";
import { type FlowParts, startByCaller } from "../start-by-caller.ts";
import { runSummary, specWithoutData } from "../views.ts";

export function flowRoutes(parts: FlowParts, runs: Runs): Route[] {
  const { kernel, store, flows } = parts;
  return [
    ...definitionRoutes({
      definitions: flows,
      path: "/flows",
      readers: VIEWERS,
      withoutData: specWithoutData,
      status: FlowStatus,
      statusesOf: async (names) =>
        (await store.flowStandings(names)).map(
          ({ lastRun, ...counts }): FlowStatus => ({ ...counts, lastRun: lastRun ? runSummary(lastRun, false) : null }),
        ),
    }),
    route({
      method: "post",
      path: "/flows/{name}/runs",
      id: "startRun",
      roles: STARTERS,
      audited: false,
      summary: "Start a flow",
      query: Wait,
      headers: { ...IDEMPOTENCY_KEY, ...TRACE_HEADERS },
      body: StartRequest,
      answers: {
        200: { description: "With `wait`: the run has ended", schema: RunView },
        202: { description: "The run is on disk", schema: StartedRun },
      },
      async handle({ c, caller, body, query: { wait }, audit, readmit }) {
        const started = await startByCaller(parts, nameIn(c), withKeyOf(c, body ?? {}), withTraceOf(c, caller));
        if (caller.signedIn) audit({ after: started });
        if (wait === undefined) return json(started, 202);
        await kernel.jobs.ends.until(Number(started.id), milliseconds(wait), c.req.raw.signal);
        // The run has started whatever happens to this read, and an error would make the caller start another.
        const view = await readmit()
          .then(async (later) => runs.view(await runs.get(started.id, later), later))
          .catch(() => undefined);
        return view && view.state !== "running" ? json(view) : json(started, 202);
      },
    }),
  ];
}
