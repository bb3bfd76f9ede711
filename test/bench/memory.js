import { readdirSync, readFileSync } from "node:fs";

export function withDescendants(pid) {
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").match(/\d+/g) ?? [],
  );
  return [pid, ...children.flatMap(withDescendants)];
}

/** Megabytes held by some processes and all below them. RSS counts a shared page in each; PSS splits it among them. */
export function memoryOf(pids) {
  const reports = pids.flatMap(withDescendants).map((pid) => readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"));
  const total = (field) => reports.reduce((sum, report) => sum + Number(field.exec(report)[1]), 0) / 1024;
  return { rss: total(/^Rss:\s+(\d+) kB/m), pss: total(/^Pss:\s+(\d+) kB/m) };
}

/** Milliseconds that some processes, and all below them, have run. */
export function cpuOf(pids) {
  const threads = pids
    .flatMap(withDescendants)
    .flatMap((pid) => readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`));
  return (
    threads.reduce((sum, thread) => sum + Number.parseInt(readFileSync(`${thread}/schedstat`, "utf8"), 10), 0) / 1e6
  );
}
