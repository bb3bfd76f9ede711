import { diffLines } from "diff";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { Scrolling } from "../parts/scrolling.tsx";
import { t } from "./texts.ts";
import { writeYaml } from "./yaml.ts";

const CONTEXT = 3;
/** Past this many milliseconds, the two texts are shown whole. */
const PATIENCE = 1000;

function linesOf(before: unknown, after: unknown): { mark: string; text: string }[] {
  const [was = "", now = ""] = [before, after].map((spec) => (spec == null ? "" : writeYaml(spec)));
  const parts = diffLines(was, now, { timeout: PATIENCE }) ?? [
    { value: was, added: false, removed: true },
    { value: now, added: true, removed: false },
  ];
  return parts.flatMap(({ value, added, removed }) => {
    const lines = value.replace(/\n$/, "").split("\n");
    const long = !added && !removed && lines.length > 2 * CONTEXT + 1;
    const shown = long ? [...lines.slice(0, CONTEXT), "⋯", ...lines.slice(-CONTEXT)] : lines;
    return shown.map((text) => ({ mark: added ? "+" : removed ? "-" : " ", text }));
  });
}

/** The lines of YAML in which two specs differ. */
export default function Diff({ before, after }: { before: unknown; after: unknown }): VNode {
  const lines = useMemo(() => linesOf(before, after), [before, after]);
  if (lines.every(({ mark }) => mark === " ")) return <p class="empty">{t.noDifference}</p>;
  return (
    <Scrolling class="diff">
      {lines.map(({ mark, text }) => {
        const Line = mark === "+" ? "ins" : mark === "-" ? "del" : "div";
        return <Line>{`${mark} ${text}`}</Line>;
      })}
    </Scrolling>
  );
}
