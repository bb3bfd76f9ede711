import { ArrowRight } from "lucide";
import type { VNode } from "preact";
import { Icon } from "../../parts/icon.tsx";
import type { Profile } from "./profile.ts";
import { PHASES } from "./texts.ts";

/** The channels and formats that an input goes through. */
export function DataRoute({ spec: { receive, parse, store, format, deliver } }: Pick<Profile, "spec">): VNode {
  const stops = {
    receive: receive.channel,
    parse: parse?.format,
    store: store?.channel,
    format: parse && (deliver.length > 0 || !store) && (format?.format ?? "json"),
    deliver: [...new Set(deliver.map(({ channel }) => channel))].join(", "),
  };
  return (
    <ol class="data-route">
      {(Object.keys(stops) as (keyof typeof stops)[]).map(
        (phase, index) =>
          stops[phase] && (
            <li key={phase} title={PHASES[phase]}>
              {index > 0 && <Icon of={ArrowRight} />}
              <span class="unseen">{PHASES[phase]}: </span>
              <span class={phase === "parse" || phase === "format" ? "badge cancelled" : undefined}>
                {stops[phase]}
              </span>
            </li>
          ),
      )}
    </ol>
  );
}
