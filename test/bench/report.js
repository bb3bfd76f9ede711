import { figures } from "./figures.js";
import { median } from "./statistics.js";
import { targets } from "./targets.js";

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

function bestOf(peers, bySubject = {}) {
  if (!Array.isArray(peers)) return peers;
  if (!peers.every((peer) => bySubject[peer])) return peers.find((peer) => !bySubject[peer]);
  return peers.toSorted((a, b) => median(bySubject[b]) - median(bySubject[a]))[0];
}

function targetRows({ figure, subject = "millrace", peerFigure, atLeast, under, ...target }, results) {
  const peer = bestOf(target.peer, results[figure]);
  const against = target.against ?? peer ?? "the small case";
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
