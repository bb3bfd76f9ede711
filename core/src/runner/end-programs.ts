import { readdirSync, readFileSync } from "node:fs";

const GONE = ["ESRCH", "ENOENT", "EPERM", "EACCES"];

/** Kills programs and, where /proc tells of them, all that those have started. */
export function endPrograms(pids: Iterable<number>): void {
  // Descendants first: a thread may itself be ended halfway, and the runner finds the rest only through their parents.
  for (const pid of [...freezePrograms(pids)].reverse()) unlessGone(() => process.kill(pid, "SIGKILL"));
}

/** Answers with the programs and their descendants. Each is frozen before its children are looked for. */
export function freezePrograms(pids: Iterable<number>): Set<number> {
  const frozen = new Set(pids);
  if (process.platform !== "linux") return frozen;
  for (let level = [...frozen]; level.length > 0; level = childrenOf(level)) {
    for (const pid of level) {
      unlessGone(() => process.kill(pid, "SIGSTOP"));
      frozen.add(pid);
    }
  }
  return frozen;
}

function childrenOf(parents: number[]): number[] {
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && parents.includes(unlessGone(() => parentOf(pid)) ?? 0));
}

function parentOf(pid: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  // The program's name comes first, in brackets, and may hold anything.
  return Number(stat.slice(stat.lastIndexOf(")")).split(" ")[2]);
}

function unlessGone<Answer>(call: () => Answer): Answer | undefined {
  try {
    return call();
  } catch (error) {
    if (!GONE.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    return undefined;
  }
}
