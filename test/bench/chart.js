import { figures } from "./figures.js";
import { median } from "./statistics.js";
import { subjects } from "./subjects.js";

const PANELS = ["drain", "slowDrain", "batch"];
const [WIDTH, LABELS, LONGEST, ROW] = [760, 230, 440, 22];
/** Each has a contrast of over 4 to 1 with white, and with the near black of a dark page. */
const [INK, OWN] = ["#737b86", "#2b7de0"];

const text = (x, y, content, attributes = "") => `<text x="${x}" y="${y}" ${attributes}>${content}</text>`;

function bar([subject, values], top, scale) {
  const [middle, low, high] = [median(values), Math.min(...values), Math.max(...values)];
  const [length, from, to] = [middle, low, high].map((value) => Math.round(value * scale));
  const own = subject.startsWith("millrace");
  const style = own ? `fill="${OWN}" font-weight="600"` : "";
  return [
    text(LABELS - 10, top + 13, subjects[subject].title, `text-anchor="end" ${style}`),
    `<rect x="${LABELS}" y="${top}" width="${length}" height="16" rx="2" fill="${own ? OWN : INK}" opacity="${own ? 0.85 : 0.45}"/>`,
    `<path d="M${LABELS + from} ${top + 4}v8m0 -4H${LABELS + to}m0 -4v8" fill="none" stroke="${INK}"/>`,
    text(LABELS + to + 8, top + 13, Number(middle.toPrecision(3)).toLocaleString("en"), style),
  ];
}

/** An SVG of the rates: a bar for each median, and a line for its range. */
export function chart({ machine, results }) {
  const parts = [];
  let top = 0;
  for (const figure of PANELS.filter((figure) => results[figure])) {
    const rows = Object.entries(results[figure]).toSorted(([, a], [, b]) => median(b) - median(a));
    const scale = LONGEST / Math.max(...rows.flatMap(([, values]) => values));
    const { title } = figures[figure];
    parts.push(text(0, top + 18, title[0].toUpperCase() + title.slice(1), 'font-size="15" font-weight="600"'));
    parts.push(...rows.flatMap((row, at) => bar(row, top + 30 + at * ROW, scale)));
    top += 44 + rows.length * ROW;
  }
  parts.push(text(0, top + 10, `Medians and ranges, with every commit synced. ${machine}.`, 'font-size="12"'));
  const size = `width="${WIDTH}" height="${top + 18}" viewBox="0 0 ${WIDTH} ${top + 18}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} role="img" font-family="system-ui, sans-serif" font-size="13" fill="${INK}">
<title>Jobs a second of Millrace and its peers</title>
${parts.join("\n")}
</svg>
`;
}
