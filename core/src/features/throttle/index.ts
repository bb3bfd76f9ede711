import type { ThrottleView } from "@millrace/sdk/api";
import { coalesce } from "../../kernel/coalesce.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { SYSTEM_QUEUE } from "../../kernel/queues/names.ts";
import type { Gate } from "../../routing/gate.ts";
import type { ThrottleMode } from "../../runner/messages.ts";
import type { Alerts } from "../alerts/index.ts";
import type { Feature } from "../feature.ts";
import { ThrottleFile } from "./file.ts";
import { Governor } from "./governor.ts";
import { throttleRoutes } from "./routes.ts";
import { isConfigured, SavedSettings } from "./settings.ts";

const MEASURE_EVERY = 500;

/** Slows the jobs that allow it while the node is under high load. */
export async function createThrottle(kernel: Kernel, gate: Gate, alerts: Alerts): Promise<Feature> {
  const settings = new SavedSettings(kernel);
  await settings.load();
  const governor = new Governor(kernel, settings, alerts);
  const file = new ThrottleFile(kernel, settings, gate);
  const lookAtFile = coalesce(kernel.log, "apply etc/throttle.xml", () => file.look());
  kernel.events.on("definition-live", ({ kind }) => kind === "throttle" && void governor.decide());
  await lookAtFile();
  await governor.decide();

  function slowed(kind: string): number {
    const all = kernel.definitionsOf(kind);
    const modes: ThrottleMode[] = settings.current.onByDefault ? ["on", "system"] : ["on"];
    return all.filter(
      ({ name, spec }) =>
        modes.includes((spec as { throttle: ThrottleMode }).throttle) && !(kind === "queue" && name === SYSTEM_QUEUE),
    ).length;
  }

  const view = (): ThrottleView => ({
    ...settings.current,
    node: kernel.identity.name,
    active: governor.active,
    configured: isConfigured(settings.given),
    load: Number(governor.load.percent.toFixed(1)),
    profiles: slowed("profile"),
    queues: slowed("queue"),
    fileError: file.error,
  });

  let timer: NodeJS.Timeout | undefined;
  return {
    routes: throttleRoutes({ settings, view, apply: () => governor.decide() }),
    start() {
      governor.measure();
      timer = setInterval(() => {
        governor.measure();
        void lookAtFile();
      }, MEASURE_EVERY);
    },
    stop: () => clearInterval(timer),
  };
}
