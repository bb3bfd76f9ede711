import { ChevronDown, ChevronRight } from "lucide";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { words } from "../../i18n/words.ts";
import type { Loaded } from "../../live/use-live.ts";
import { Icon } from "../../parts/icon.tsx";
import { LiveTable } from "../../parts/table.tsx";
import { TimeOrDash } from "../../parts/time.tsx";
import { useMay } from "../../shell/me.ts";
import { link } from "../../shell/route.ts";
import { ServiceActions } from "./actions.tsx";
import { MASTER, type Service, titleOf } from "./service.ts";
import { Note, ServiceBadge } from "./standing.tsx";
import { t } from "./texts.ts";
import { type Branch, branchesOf } from "./tree.ts";

/** The tree has any depth, and the page has not. */
const DEEPEST_INDENT = 6;

/** The whole tree, or what is `below` one service. */
export function TreeTable({ of, below }: { of: Loaded<Service[]>; below?: string }): VNode {
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const skipped = below ? 1 : 0;
  const branches = of.value && branchesOf(of.value, below ?? MASTER, folded).slice(skipped);

  function name({ service, depth }: Branch): VNode {
    const { name, spec, status } = service;
    const [title, open] = [titleOf(service), !folded.has(name)];
    return (
      <div class="branch" style={{ "--depth": Math.min(depth - skipped, DEEPEST_INDENT) }}>
        {status.children > 0 && (
          <button
            type="button"
            class="plain"
            aria-label={t.childrenOf(name)}
            aria-expanded={open}
            onClick={() => setFolded(new Set(open ? [...folded, name] : [...folded].filter((sid) => sid !== name)))}
          >
            <Icon of={open ? ChevronDown : ChevronRight} />
          </button>
        )}
        <a href={link("services", name)}>
          {title} {title !== name && <small class="quiet">{name}</small>}
        </a>
        {spec.parent && <span class="unseen">{t.below(spec.parent)}</span>}
      </div>
    );
  }

  return (
    <LiveTable
      class="services"
      of={{ ...of, value: branches }}
      empty={words.none}
      keyOf={({ service }) => service.name}
      columns={[
        { label: words.service, cell: name },
        { label: words.state, class: "corner", cell: ({ service }) => <ServiceBadge service={service} /> },
        { label: t.doing, class: "note", cell: ({ service }) => <Note service={service} /> },
        { label: words.lastRun, class: "number", cell: ({ service }) => <TimeOrDash at={service.status.lastRun} /> },
        { label: t.nextRun, class: "number", cell: ({ service }) => <TimeOrDash at={service.status.nextRun} /> },
      ]}
      actions={useMay("operate") && (({ service }) => <ServiceActions service={service} inRow />)}
    />
  );
}
