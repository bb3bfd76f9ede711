import type { DefinitionView } from "@millrace/sdk/api";
import { stringifyJson } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../parts/buttons.tsx";
import { lazy } from "../parts/lazy.tsx";
import { type Clash, merge } from "./merge.ts";
import { t } from "./texts.ts";

const Diff = lazy(() => import("./diff.tsx"));

interface Props {
  base: unknown;
  mine: unknown;
  theirs: DefinitionView;
  onMerged(spec: unknown): void;
}

/** Someone else has saved meanwhile. Their changes join the draft; where both changed a field, the user picks. */
export function Conflict({ base, mine, theirs, onMerged }: Props): VNode {
  const [picks, setPicks] = useState(new Map<string, "mine" | "theirs">());
  const clashes: Clash[] = [];
  const merged = merge(base, mine, theirs.spec, (clash) => {
    clashes.push(clash);
    return clash[picks.get(clash.field) ?? "mine"];
  });
  return (
    <section class="notice queued conflict" aria-label={t.conflict}>
      <p role="alert">
        <strong>{t.savedMeanwhile(theirs.version)}</strong> {t.nothingLost}
      </p>
      <Diff before={base} after={theirs.spec} />
      {clashes.map((clash) => (
        <fieldset key={clash.field}>
          <legend>{t.bothChanged(clash.field)}</legend>
          {(["mine", "theirs"] as const).map((side) => (
            <label key={side} class="check">
              <input
                type="radio"
                name={`clash ${clash.field}`}
                checked={(picks.get(clash.field) ?? "mine") === side}
                onChange={() => setPicks(new Map(picks).set(clash.field, side))}
              />
              {t[side]} <code>{clash[side] === undefined ? "–" : stringifyJson(clash[side])}</code>
            </label>
          ))}
        </fieldset>
      ))}
      <div class="buttons">
        <Button label={t.merge} primary onClick={() => onMerged(merged)} />
      </div>
    </section>
  );
}
