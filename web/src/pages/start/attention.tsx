import { ChevronRight, CircleAlert, CircleCheck, TriangleAlert } from "lucide";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Api, Unreachable } from "../../api/client.ts";
import { FINDERS } from "../../attention/finders.ts";
import type { AttentionItem } from "../../attention/item.ts";
import { useLive } from "../../live/use-live.ts";
import { Button } from "../../parts/buttons.tsx";
import { Card } from "../../parts/card.tsx";
import { Icon } from "../../parts/icon.tsx";
import { Prose } from "../../parts/prose.tsx";
import { useMe } from "../../shell/me.ts";
import { t } from "./texts.ts";

const SHOWN_AT_FIRST = 6;
const LONGEST_DETAIL = 300;

/** One check that fails must neither hide the others, nor pass for good news. */
function unchecked(error: Error): AttentionItem[] {
  if (error instanceof Unreachable) throw error;
  return [{ tone: "queued", title: t.unchecked, detail: error.message }];
}

function Item({ item: { tone, title, detail, href } }: { item: AttentionItem }): VNode {
  return (
    <a class={tone} href={href}>
      <Icon of={tone === "broken" ? CircleAlert : TriangleAlert} />
      <span>
        <strong>{title}</strong>{" "}
        <span class="quiet">
          <Prose text={detail?.slice(0, LONGEST_DETAIL) ?? ""} />
        </span>
      </span>
      {href && <Icon of={ChevronRight} />}
    </a>
  );
}

export function Attention(): VNode | null {
  const me = useMe();
  const [all, setAll] = useState(false);
  async function load(api: Api): Promise<AttentionItem[]> {
    const found = (await Promise.all(FINDERS.map((find) => find(api, me).catch(unchecked)))).flat();
    return found.sort((a, b) => Number(b.tone === "broken") - Number(a.tone === "broken"));
  }
  const items = useLive({ key: "attention", load, changedBy: () => true, rest: 4000 }).value;
  if (!items) return null;
  if (items.length === 0) {
    return (
      <p class="notice succeeded all-well">
        <Icon of={CircleCheck} /> {t.allWell}
      </p>
    );
  }
  const shown = all ? items : items.slice(0, SHOWN_AT_FIRST);
  return (
    <Card
      title={t.attention}
      aside={shown.length < items.length && <Button label={t.showAll(items.length)} onClick={() => setAll(true)} />}
    >
      <div class="rows attention">
        {shown.map((item, index) => (
          <Item key={index} item={item} />
        ))}
      </div>
    </Card>
  );
}
