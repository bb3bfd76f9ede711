import type { JobError } from "@millrace/sdk/api";
import { describeError } from "@millrace/sdk/executor/describe-error";
import { owner } from "@millrace/sdk/executor/owner";
import type { Culprit } from "../messages.ts";
import { ON_DENO } from "../thread-link.ts";
import type { Outlet } from "./outlet.ts";

/** Reports uncaught errors and calls of `process.exit`, each with whose code it was. The kernel decides what follows. */
export function catchFaults(outlet: Outlet, thread: { hasHadJobs(): boolean; spoil(): void }): void {
  /** Deno loses the owner of an error in a callback. One that came before any job is no job's when it comes again. */
  const seenBeforeJobs = new Set<string>();

  function culpritOf({ message, stack = message }: JobError, inCallback: boolean): Culprit {
    const owned = owner.getStore();
    if (owned && !("source" in owned)) return { id: owned.number, attempt: owned.attempt };
    // After a callback, Deno may still name a plugin that has long since loaded.
    if (owned && !(ON_DENO && inCallback)) return owned;
    if (thread.hasHadJobs()) return seenBeforeJobs.has(stack) ? { noJob: true } : null;
    if (seenBeforeJobs.size < 100) seenBeforeJobs.add(stack);
    return { noJob: true };
  }

  function report(kind: "uncaught" | "exit", thrown: unknown, prefix: string, inCallback = false): void {
    const error = describeError(thrown, prefix);
    const culprit = culpritOf(error, inCallback);
    if (!culprit || "id" in culprit) thread.spoil();
    outlet.say([kind, culprit, error]);
    outlet.ring();
  }

  const uncaught = (thrown: unknown, inCallback = false): void =>
    report("uncaught", thrown, "left an uncaught error: ", inCallback);
  process.on("uncaughtException", (thrown) => uncaught(thrown, true));
  process.on("unhandledRejection", (thrown) => uncaught(thrown));

  const exit = process.exit.bind(process);
  const exitAs = (name: string) => (code?: number | string | null) => {
    report("exit", new Error(`called ${name}(${code ?? ""})`), "");
    return exit(code);
  };
  process.exit = exitAs("process.exit");
  if (!ON_DENO) return;
  Reflect.get(globalThis, "Deno").exit = exitAs("Deno.exit");
  catchInTimers(uncaught);
}

/** By the time Deno reports an error thrown in a timer, it has forgotten whose timer that was. */
function catchInTimers(uncaught: (thrown: unknown) => void): void {
  for (const name of ["setTimeout", "setInterval"] as const) {
    globalThis[name] = new Proxy(globalThis[name], {
      apply(schedule, self, [callback, ...rest]) {
        function guarded(this: unknown, ...args: unknown[]): void {
          try {
            callback.apply(this, args);
          } catch (thrown) {
            uncaught(thrown);
          }
        }
        return Reflect.apply(schedule, self, [typeof callback === "function" ? guarded : callback, ...rest]);
      },
    }) as never;
  }
}
