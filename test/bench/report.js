import { median } from "./statistics.js";
import { targets } from "./targets.js";

const figures = {
  drain: { title: "drain, jobs/s" },
  batch: { title: "batch enqueue, jobs/s" },
  single: { title: "single enqueue, queue paused, jobs/s" },
  singleRunning: { title: "single enqueue, jobs running, jobs/s" },
  keptUp: { title: "of those, done when the load ends, %" },
  p50: { title: "enqueue to start, p50, ms", digits: 2 },
  p99: { title: "enqueue to start, p99, ms", digits: 2 },
  coldStart: { title: "enqueue to start after idling, ms", digits: 1 },
  claimSmall: { title: "claim and finish 10 jobs among 10,000, ms", digits: 2 },
  claimLarge: { title: "claim and finish 10 jobs among 1,000,000, ms", digits: 2 },
  filesScan: { title: "a look at 100,000 files, all but 10 processed, ms" },
  filesApi: { title: "the slowest answer of the API meanwhile, ms" },
  rulesIdle: { title: "CPU with 10,000 idle rules, % of a core", digits: 2 },
  rulesCrowd: { title: "10,000 rules due at once, until all have jobs, ms" },
  rulesLone: { title: "a lone rule, from its time to its start, p50, ms", digits: 1 },
  rulesLoneWorst: { title: "the same, the slowest, ms", digits: 1 },
  fanOut: { title: "a forEach of 10,000 and a join, ms" },
  fanOutTenfold: { title: "a forEach of 100,000 and a join, ms" },
  wide: { title: "10,000 steps side by side and a join, ms" },
  chain: { title: "a chain of 100 steps, ms" },
  chainTenfold: { title: "a chain of 1,000 steps, ms" },
  pageFlood: { title: "an open page at full throughput, % more CPU a job", digits: 1 },
  pageCpu: { title: "an open page at its fastest, % of a core", digits: 1 },
  pageStall: { title: "the page's longest task past 50 ms, ms" },
  soakDatabase: { title: "soak: the database's peak in the last third, MB", digits: 1 },
  soakDatabaseGrowth: { title: "soak: the database's peak ÷ that until then", digits: 2 },
  soakLog: { title: "soak: the WAL's peak in the last third, MB", digits: 1 },
  soakLogGrowth: { title: "soak: the WAL's peak ÷ that until then", digits: 2 },
  soakMemory: { title: "soak: memory's peak in the last third, PSS, MB" },
  soakMemoryGrowth: { title: "soak: memory's peak ÷ that until then", digits: 2 },
  soakLeft: { title: "soak: the database once all has expired, MB", digits: 1 },
  idleCpu: { title: "idle CPU, % of a core", digits: 2 },
  largeSpeed: { title: "1 GB of CSV to NDJSON, upload included, MB/s", digits: 1 },
  bareSpeed: { title: "the same by a bare script, MB/s", digits: 1 },
  largeMemory: { title: "meanwhile, the peak RSS of node and runner, MB" },
  largeAnswer: { title: "meanwhile, the slowest answer of the API, ms" },
  hooks: { title: "small webhooks backed up, converted and recorded, per s" },
  search: { title: "a search in 100,000 backups, p50, ms", digits: 1 },
  searchWorst: { title: "the slowest search in 100,000 backups, ms", digits: 1 },
  rss: { title: "idle memory, RSS, MB" },
  pss: { title: "idle memory, PSS, MB" },
};

const number = (value, digits = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });

function markdown([head, ...rows]) {
  const widths = head.map((_, column) => Math.max(3, ...[head, ...rows].map((row) => row[column].length)));
  const line = (row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`;
  return [head, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}

function figureRows(figure, bySubject) {
  const { title, digits } = figures[figure];
  return Object.entries(bySubject).map(([subject, values], at) => [
    at === 0 ? title : "",
    subject,
    number(median(values), digits),
    `${number(Math.min(...values), digits)} to ${number(Math.max(...values), digits)}`,
    subject !== "millrace" && bySubject.millrace ? `${number(median(bySubject.millrace) / median(values), 2)}×` : "",
  ]);
}

function targetRows(
  { figure, subject = "millrace", peer, peerFigure, against = peer ?? "the small case", atLeast, under },
  results,
) {
  const relative = peer ?? peerFigure;
  const [own, other] = [results[figure]?.[subject], results[peerFigure ?? figure]?.[peer ?? subject]];
  if (!own || !other) return [];
  const reached = median(own) / (relative ? median(other) : 1);
  const [bound, met] = under ? [`under ${under}`, reached < under] : [`at least ${atLeast}`, reached >= atLeast];
  const [aim, shown] = relative ? [`${bound}× ${against}`, `${number(reached, 2)}×`] : [bound, number(reached, 1)];
  return [[figures[figure].title, subject, aim, shown, met ? "met" : "missed"]];
}

/** Markdown tables of `{figure: {subject: [a value for each repeat]}}`, and of the targets that those can decide. */
export function report(results) {
  const measured = Object.keys(results).flatMap((figure) => figureRows(figure, results[figure]));
  const judged = targets.flatMap((target) => targetRows(target, results));
  const tables = [[["figure", "subject", "median", "range", "millrace ÷ subject"], ...measured]];
  if (judged.length > 0) tables.push([["figure", "subject", "target", "reached", "verdict"], ...judged]);
  return tables.map(markdown).join("\n\n");
}
