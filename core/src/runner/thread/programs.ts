import { ChildProcess } from "node:child_process";
import { endPrograms } from "../end-programs.ts";
import type { Outlet } from "./outlet.ts";

type Spawn = (this: ChildProcess, options: { detached?: boolean }) => unknown;

/** Tells the runner which programs this thread has running, since the end of a thread would not end them. */
export function reportPrograms(outlet: Outlet): void {
  const running = new Set<number>();
  process.on("exit", () => endPrograms(running));

  // Every asynchronous function of node:child_process comes through here, however a plugin has imported it.
  const prototype = ChildProcess.prototype as ChildProcess & { spawn: Spawn };
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    const result = spawn.call(this, options);
    const program = this.pid;
    if (program !== undefined && !options.detached) {
      running.add(program);
      outlet.signal({ program, running: true });
      this.once("exit", () => {
        running.delete(program);
        outlet.signal({ program, running: false });
      });
    }
    return result;
  };
}
