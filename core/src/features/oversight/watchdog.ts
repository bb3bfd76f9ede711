import { milliseconds } from "../../kernel/duration.ts";
import type { SystemCycle, SystemService } from "../services/index.ts";
import { ailingServices, OF_SERVICES } from "./ailing-services.ts";
import type { OversightParts } from "./parts.ts";
import type { Looked } from "./unfinished.ts";

export function watchdog({ kernel: { clock }, store, services, settings }: OversightParts): SystemService {
  async function run({ signal, progress }: SystemCycle): Promise<object> {
    const cutoff = Math.round(clock.now() - milliseconds(settings().unfinishedAfter));
    async function walk(look: (cutoff: number, past: number) => Promise<Looked>): Promise<number> {
      let all = 0;
      for (let past: number | undefined = 0; past !== undefined; ) {
        signal.throwIfAborted();
        const { reported, last }: Looked = await look(cutoff, past);
        all += reported;
        past = last;
      }
      return all;
    }
    const jobs = await walk(store.reportUnfinishedJobs);
    const mails = await walk(store.reportUnfinishedMails);
    const ailing = ailingServices(await services.list(), clock.now());
    for (const alert of ailing) await store.raiseAlert(alert);
    progress(`reported ${jobs} jobs and ${mails} mails; ${ailing.length} findings on services`);
    return { jobs, mails, services: ailing.length };
  }

  return {
    sid: "watchdog",
    title: { en: "Watchdog", cs: "Hlídač", sk: "Strážca" },
    description: {
      en: "Reports jobs and mail that stay unfinished for days, and services that are late or keep failing",
      cs: "Hlásí úlohy a poštu, které zůstávají celé dny nedokončené, a služby, které se opožďují nebo selhávají",
      sk: "Hlási úlohy a poštu, ktoré zostávajú celé dni nedokončené, a služby, ktoré meškajú alebo zlyhávajú",
    },
    every: "24h",
    run,
  };
}

/** A recovery does not wait for the next day's round. */
export async function resolveRecoveredServices({ kernel, store, services }: OversightParts): Promise<void> {
  const open = await store.unresolvedAlerts([...OF_SERVICES]);
  if (open.length === 0) return;
  const ailing = ailingServices(await services.list(), kernel.clock.now());
  for (const { kind, subject } of open) {
    const key = JSON.parse(subject) as string;
    if (!ailing.some((alert) => alert.kind === kind && alert.key === key)) await store.resolveAlert({ kind, key });
  }
}
