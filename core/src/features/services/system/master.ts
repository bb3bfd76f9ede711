import type { SystemService } from "../contract.ts";
import { MASTER } from "../spec.ts";

/** The supervisor does its work. Events tell of most changes; `every` is how often it looks for itself. */
export const master: SystemService = {
  sid: MASTER,
  title: { en: "Master", cs: "Hlavní služba", sk: "Hlavná služba" },
  description: {
    en: "Starts the other services, and starts again those that die. Stopping it also holds jobs and rules.",
    cs: "Spouští ostatní služby a znovu spouští ty, které spadnou. Její zastavení pozdrží i úlohy a pravidla.",
    sk: "Spúšťa ostatné služby a znova spúšťa tie, ktoré spadnú. Jej zastavenie pozdrží aj úlohy a pravidlá.",
  },
  every: "15s",
};
