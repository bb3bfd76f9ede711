import { figures } from "./figures.js";
import { median } from "./statistics.js";
import { subjects } from "./subjects.js";
import { targets } from "./targets.js";

const number = (value, digits = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });

/** No measure is good for more than three digits. */
const shown = (figure, value) => number(Number(value.toPrecision(3)), figures[figure].digits);

function markdown([head, ...rows]) {
  const widths = head.map((_, column) => Math.max(3, ...[head, ...rows].map((row) => row[column].length)));
  const line = (row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`;
  return [head, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}

function figureRows(figure, bySubject) {
  const measured = Object.keys(subjects).filter((subject) => bySubject[subject]);
  return measured.map((subject, at) => {
    const values = bySubject[subject];
    return [
      at === 0 ? figures[figure].title : "",
      subjects[subject].title,
      shown(figure, median(values)),
      values.length > 1 ? `${shown(figure, Math.min(...values))} to ${shown(figure, Math.max(...values))}` : "",
      subject !== "millrace" && bySubject.millrace ? `${number(median(bySubject.millrace) / median(values), 2)}×` : "",
    ];
  });
}

/** One that was not measured comes first, since nothing can be judged without it. */
function bestOf(peers, bySubject = {}) {
  const rank = (peer) => (bySubject[peer] ? median(bySubject[peer]) : Number.MAX_VALUE);
  return [peers].flat().toSorted((a, b) => rank(b) - rank(a))[0];
}

function targetRows({ figure, subject = "millrace", peerFigure, atLeast, under, ...target }, results) {
  const peer = bestOf(target.peer, results[figure]);
  const [own, other] = [results[figure]?.[subject], results[peerFigure ?? figure]?.[peer ?? subject]];
  if (!own || !other) return [];
  const relative = peer ?? peerFigure;
  const against = target.against ?? subjects[peer]?.title ?? "the small case";
  const reached = median(own) / (relative ? median(other) : 1);
  const [bound, met] = under
    ? [`under ${under.toLocaleString("en")}`, reached < under]
    : [`at least ${atLeast.toLocaleString("en")}`, reached >= atLeast];
  const cells = relative ? [`${bound}× ${against}`, `${number(reached, 2)}×`] : [bound, shown(figure, reached)];
  return [[figures[figure].title, subjects[subject].title, ...cells, met ? "met" : "missed"]];
}

/** Markdown tables of `{figure: {subject: [a value for each repeat]}}`, and of the targets that those can decide. */
export function report(results) {
  const measured = Object.keys(figures).flatMap((figure) => figureRows(figure, results[figure] ?? {}));
  const judged = targets.flatMap((target) => targetRows(target, results));
  const tables = [[["figure", "subject", "median", "range", "Millrace ÷ subject"], ...measured]];
  if (judged.length > 0) tables.push([["figure", "subject", "target", "reached", "verdict"], ...judged]);
  return tables.map(markdown).join("\n\n");
}
