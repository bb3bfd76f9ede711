import type { Kernel } from "../../kernel/kernel.ts";
import { Refusal } from "../../kernel/refusal.ts";
import { StoreUnavailable } from "../../store/records.ts";
import { changeOf } from "./alerts.ts";
import { jobOfCycle } from "./cycle-job.ts";
import type { Keeper } from "./keeper.ts";
import type { ServiceStore } from "./operations.ts";
import type { Seat } from "./schema.ts";
import { begun, dueAt, ended } from "./seat.ts";
import type { Service } from "./tree.ts";

/** A check that fails counts as work, so that the cycle shows what is wrong. */
async function hasWork({ system }: Service): Promise<boolean> {
  try {
    return (await system?.hasWork?.()) ?? true;
  } catch (error) {
    if (error instanceof StoreUnavailable) throw error;
    return true;
  }
}

/** Begins a service's cycle on this node. False if another node or an operator changed the seat first. */
export async function startCycleHere(kernel: Kernel, keeper: Keeper, service: Service, seat: Seat): Promise<boolean> {
  const { clock, cycles, identity } = kernel;
  const store = kernel.store as ServiceStore;
  const start = (): Seat => begun(seat, service, identity.name, clock.now());

  function endAtOnce(stage: "succeeded" | "broken", error: string | null): Promise<boolean> {
    const now = clock.now();
    return store.saveSeat(changeOf(seat, ended(start(), { stage, error, runAt: now, endedAt: now }, "run", now)));
  }

  if (!seat.forced && !(await hasWork(service)))
    return dueAt(seat, service) > clock.now() || endAtOnce("succeeded", null);
  if (!cycles.accepting) return false;
  try {
    const job = jobOfCycle(kernel, service);
    const cycle = await cycles.start({
      name: service.sid,
      endless: service.spec.every === undefined,
      work: service.system?.run?.bind(service.system),
      claim: (holder) => store.startCycle(changeOf(seat, start()), job, holder),
    });
    if (cycle) keeper.keep(cycle, service, seat.place);
    return cycle !== undefined;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return endAtOnce("broken", JSON.stringify({ message: error.message }));
  }
}
