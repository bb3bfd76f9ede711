import type { Trial } from "@millrace/sdk/api";
import { Download } from "lucide";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Refusal } from "../../../api/client.ts";
import { formatSize } from "../../../i18n/format.ts";
import type { Loaded } from "../../../live/use-live.ts";
import { Card } from "../../../parts/card.tsx";
import { Icon } from "../../../parts/icon.tsx";
import { JsonText, LongText } from "../../../parts/json-text.tsx";
import { Segments } from "../../../parts/tabs.tsx";
import { Rejections } from "../rejections.tsx";
import { t as profiles } from "../texts.ts";
import { t } from "./texts.ts";

type View = "result" | "parsed" | "mapped";

/** The draft is at fault, so its fields are named as the editor has them. */
function messageOf(error: Error): string {
  const faults = error instanceof Refusal ? error.problem.errors : undefined;
  return faults?.map(({ field, message }) => `${field.replace(/^spec\./, "")}: ${message}`).join("\n") || error.message;
}

function Output({
  result: { text, base64, contentType },
  name,
}: {
  result: NonNullable<Trial["result"]>;
  name: string;
}): VNode {
  if (text !== undefined) return <LongText text={text} />;
  const file = contentType.includes("spreadsheetml") ? `${name}.xlsx` : name;
  return (
    <p class="empty">
      <a class="button" href={`data:application/octet-stream;base64,${base64}`} download={file}>
        <Icon of={Download} />
        {profiles.download}
      </a>
    </p>
  );
}

function Outcome({ trial, view, name }: { trial: Trial; view: View; name: string }): VNode {
  const { counts, result, rejected } = trial;
  return (
    <>
      {view === "result" ? result && <Output result={result} name={name} /> : <JsonText value={trial[view]} />}
      {rejected.length > 0 && <Rejections of={rejected} />}
      <p class="pager quiet">
        {[
          t.readAndMapped(profiles.records(counts.parsed), profiles.records(counts.mapped)),
          counts.rejected > 0 && profiles.rejectedCount(counts.rejected),
          view === "result" && result && counts.bytesWritten > 0 && formatSize(counts.bytesWritten),
          view !== "result" &&
            counts[view] - (view === "parsed" ? counts.rejected : 0) > trial[view].length &&
            t.firstOnly(trial[view].length),
        ]
          .filter(Boolean)
          .join(" · ")}
      </p>
    </>
  );
}

export function TrialResult({ of, name }: { of: Loaded<Trial | undefined> & { stale: boolean }; name: string }): VNode {
  const [view, setView] = useState<View>("result");
  const { value: trial, error, stale } = of;
  const fault = error ? messageOf(error) : trial?.error;
  const views = { parsed: t.parsed, mapped: t.mapped, result: t.formatted };
  return (
    <Card title={profiles.result} aside={<Segments label={t.after} choices={views} value={view} onChoice={setView} />}>
      <div aria-busy={stale}>
        <div aria-live="polite">{fault && <pre class="notice broken">{fault}</pre>}</div>
        {trial && <Outcome trial={trial} view={view} name={name} />}
        {!trial && !error && <p class="empty">{stale ? t.trying : t.giveSample}</p>}
      </div>
    </Card>
  );
}
