import type { ServiceView } from "@millrace/sdk/api";
import { texts } from "../i18n/texts.ts";
import { link } from "../shell/route.ts";
import type { AttentionItem, Finder } from "./item.ts";

/** A cycle that fails once or twice is started again, and mostly succeeds. */
const FAILURES_IN_A_ROW = 3;

const t = texts({
  held: [
    "All work is held: MASTER is stopped",
    "Veškerá práce stojí: MASTER je zastaven",
    "Všetka práca stojí: MASTER je zastavený",
  ],
  noServices: [
    "No service runs: MASTER is disabled",
    "Žádná služba neběží: MASTER je vypnut",
    "Žiadna služba nebeží: MASTER je vypnutý",
  ],
  "not-responding": (sid: string) => [
    `The service ${sid} is not responding`,
    `Služba ${sid} neodpovídá`,
    `Služba ${sid} neodpovedá`,
  ],
  "not-running": (sid: string) => [`The service ${sid} is not running`, `Služba ${sid} neběží`, `Služba ${sid} nebeží`],
  failing: (sid: string) => [
    `The service ${sid} keeps failing`,
    `Služba ${sid} opakovaně selhává`,
    `Služba ${sid} opakovane zlyháva`,
  ],
  stopped: (sid: string) => [
    `The service ${sid} is stopped`,
    `Služba ${sid} je zastavena`,
    `Služba ${sid} je zastavená`,
  ],
});

function troubleOf({ name, status }: ServiceView): AttentionItem | undefined {
  const { state, reason, failures, lastError, stoppedBy, actions } = status;
  const stopped = actions.includes("resume");
  if (name === "MASTER" && stoppedBy) return { tone: "broken", title: stopped ? t.held : t.noServices };
  if (state === "not-responding" || state === "not-running")
    return { tone: "broken", title: t[state](name), detail: reason ?? undefined };
  if (stopped) return { tone: "queued", title: t.stopped(name) };
  if (failures >= FAILURES_IN_A_ROW && !stoppedBy)
    return { tone: "broken", title: t.failing(name), detail: lastError?.message };
  return undefined;
}

export const serviceTrouble: Finder = async (api) =>
  (await api.all<ServiceView>("/services")).toReversed().flatMap((service) => {
    const item = troubleOf(service);
    return item ? { ...item, href: link("services", service.name) } : [];
  });
