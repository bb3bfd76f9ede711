import { TROUBLES } from "../alerts.ts";
import type { SystemService } from "../contract.ts";
import type { ServiceStore } from "../operations.ts";
import { KILLER } from "../spec.ts";

/** The supervisor wakes it when a cycle's time is up, and that cycle's node does the ending. */
export const killer = (store: ServiceStore): SystemService => ({
  sid: KILLER,
  title: { en: "Killer", cs: "Ukončování služeb", sk: "Ukončovanie služieb" },
  description: {
    en: "Ends services that do not respond, or that outstay their killAfter.",
    cs: "Ukončuje služby, které neodpovídají nebo běží déle, než dovoluje jejich killAfter.",
    sk: "Ukončuje služby, ktoré neodpovedajú alebo bežia dlhšie, než dovoľuje ich killAfter.",
  },
  every: "1m",
  hasWork: () => store.hasCyclesToKill(),
  async run({ log }) {
    const doomed = await store.doomCycles();
    for (const { sid, node, trouble } of doomed) log.warn(`ending ${sid}: ${TROUBLES[trouble ?? "silent"]}`, { node });
    return { ended: doomed.map(({ sid }) => sid) };
  },
});
