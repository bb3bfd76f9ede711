import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";

/** The text of a cgroup's `cpu.max`, such as `150000 100000`, in cores. */
function quotaOf(cpuMax: string): number {
  const [quota, period] = cpuMax.split(" ").map(Number);
  return quota && period ? quota / period : Infinity;
}

function containerQuota(): number {
  try {
    return quotaOf(readFileSync("/sys/fs/cgroup/cpu.max", "utf8"));
  } catch {
    // Only Linux has the file, and only inside a cgroup.
    return Infinity;
  }
}

/** The cores that the node may use, which can be a fraction. Node 20 does not look at a container's quota itself. */
export const CORES = Math.min(availableParallelism(), containerQuota());
