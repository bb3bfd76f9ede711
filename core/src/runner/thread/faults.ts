import type { Culprit } from "../messages.ts";
import { ON_DENO } from "../thread-link.ts";
import { describeError } from "./describe-error.ts";
import { RunningJob } from "./job.ts";
import type { Outlet } from "./outlet.ts";
import { owner } from "./owner.ts";

/** Reports uncaught errors and calls of `process.exit`, each with whose code it was. The kernel decides what follows. */
export function catchFaults(outlet: Outlet, onFault: (culprit: Culprit) => void): void {
  function report(kind: "uncaught" | "exit", thrown: unknown, prefix: string): void {
    const owned = owner.getStore();
    const culprit = owned instanceof RunningJob ? { id: owned.number, attempt: owned.attempt } : (owned ?? null);
    onFault(culprit);
    outlet.say([kind, culprit, describeError(thrown, prefix)]);
    outlet.ring();
  }

  const uncaught = (thrown: unknown): void => report("uncaught", thrown, "left an uncaught error: ");
  process.on("uncaughtException", uncaught);
  process.on("unhandledRejection", uncaught);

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
