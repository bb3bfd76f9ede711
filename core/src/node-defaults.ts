import { availableParallelism, hostname, totalmem } from "node:os";

/** For the command and the library alike. Durations are milliseconds, and sizes megabytes. */
export const NODE_DEFAULTS = {
  host: "127.0.0.1",
  sessionLifetime: 12 * 3_600_000,
  // Longer than clients and proxies keep an idle connection, so that they never reuse one that is just being closed.
  clientTimeout: 65_000,
  nodeName: hostname(),
  nodeTypes: ["universal"],
  maxThreads: Math.max(8, 4 * availableParallelism()),
  maxInput: 2048,
  // With the 2 s that stopping a job can take, this fits the 10 s that container runtimes allow.
  grace: 7000,
};

export function memoryFor(maxThreads: number): number {
  const megabytes = Math.min(totalmem(), process.constrainedMemory?.() || Infinity) / 2 ** 20;
  return Math.floor(Math.min(Math.max(2048, 64 * maxThreads), megabytes * 0.75));
}
