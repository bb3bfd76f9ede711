import type { Logger } from "pino";
import { StoreUnavailable } from "../store/records.ts";

/**
 * Background work that can be asked for at any rate: it never runs twice at once, and runs once more if it was asked for
 * meanwhile. A failure is logged, and the next request tries again.
 */
export function coalesce(log: Logger, what: string, work: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let again = false;

  async function run(): Promise<void> {
    do {
      again = false;
      // The heartbeat reports an outage once, for all.
      await work().catch((err) =>
        log[err instanceof StoreUnavailable ? "debug" : "error"]({ err }, `could not ${what}`),
      );
    } while (again);
    running = undefined;
  }

  return () => {
    again = true;
    running ??= run();
    return running;
  };
}
