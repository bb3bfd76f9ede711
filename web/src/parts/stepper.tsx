import { ChevronLeft, ChevronRight } from "lucide";
import type { ComponentChildren, VNode } from "preact";
import { texts } from "../i18n/texts.ts";
import { Icon } from "./icon.tsx";

const t = texts({ earlier: ["Earlier", "Dříve", "Skôr"], later: ["Later", "Později", "Neskôr"] });

/** Links to the span of time before this one, and to the one after. */
export function Stepper({
  earlier,
  later,
  children,
}: Record<"earlier" | "later", string> & { children: ComponentChildren }): VNode {
  return (
    <div class="stepper">
      <a class="button" href={earlier} aria-label={t.earlier} title={t.earlier}>
        <Icon of={ChevronLeft} />
      </a>
      {children}
      <a class="button" href={later} aria-label={t.later} title={t.later}>
        <Icon of={ChevronRight} />
      </a>
    </div>
  );
}
