import { createHash } from "node:crypto";
import { readFileSync, readlinkSync } from "node:fs";
import { hostname, networkInterfaces } from "node:os";

/**
 * Names the set of processes among which this one's id has its meaning. The host's name will not do: containers and
 * cloned machines share it, and cannot see each other's processes. Null if the system does not say.
 */
export function processSpace(): string | null {
  try {
    const marks =
      process.platform === "linux"
        ? [readFileSync("/proc/sys/kernel/random/boot_id", "utf8"), readlinkSync("/proc/self/ns/pid")]
        : [hostname(), ...Object.values(networkInterfaces()).map((addresses) => addresses?.[0]?.mac)];
    return createHash("sha256").update(marks.join()).digest("base64url").slice(0, 16);
  } catch {
    return null;
  }
}

/** Whether this process space has a process of that id, whoever's it is. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}
