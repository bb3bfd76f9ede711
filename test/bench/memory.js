import { readdirSync, readFileSync, writeFileSync } from "node:fs";

/** A thread or a process may end between the listing and the reading. */
function unlessEnded(read, nothing) {
  try {
    return read();
  } catch (error) {
    if (error.code === "ENOENT" || error.code === "ESRCH") return nothing;
    throw error;
  }
}

const textOf = (file) => unlessEnded(() => readFileSync(file, "utf8"), "");
const threadsOf = (pid) =>
  unlessEnded(() => readdirSync(`/proc/${pid}/task`), []).map((id) => `/proc/${pid}/task/${id}`);

function withDescendants(pid) {
  const children = threadsOf(pid).flatMap((thread) => textOf(`${thread}/children`).match(/\d+/g) ?? []);
  return [pid, ...children.flatMap(withDescendants)];
}

/** Megabytes held by some processes and all below them. RSS counts a shared page in each; PSS splits it among them. */
export function memoryOf(pids) {
  const reports = pids
    .flatMap(withDescendants)
    .map((pid) => textOf(`/proc/${pid}/smaps_rollup`))
    .filter(Boolean);
  if (reports.length === 0) throw new Error(`the memory of the processes ${pids.join(", ")} cannot be read`);
  const total = (field) => reports.reduce((sum, report) => sum + Number(field.exec(report)[1]), 0) / 1024;
  return { rss: total(/^Rss:\s+(\d+) kB/m), pss: total(/^Pss:\s+(\d+) kB/m) };
}

/** Milliseconds that some processes, and all below them, have run. */
export function cpuOf(pids) {
  const threads = pids.flatMap(withDescendants).flatMap(threadsOf);
  return threads.reduce((sum, thread) => sum + Number.parseInt(textOf(`${thread}/schedstat`) || "0", 10), 0) / 1e6;
}

/** Gives a function that tells the most RSS that each of the processes, and those below them, has had since, in MB. */
export function watchPeak(pids) {
  // Linux keeps the peak itself, so nothing is sampled while the subject is timed. The 5 makes it begin anew.
  for (const pid of pids.flatMap(withDescendants)) unlessEnded(() => writeFileSync(`/proc/${pid}/clear_refs`, "5"));
  const peakOf = (pid) => Number(/^VmHWM:\s+(\d+) kB/m.exec(textOf(`/proc/${pid}/status`))?.[1] ?? 0) / 1024;
  return () => pids.flatMap(withDescendants).reduce((sum, pid) => sum + peakOf(pid), 0);
}
