import type { Applied } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Api } from "../../api/client.ts";
import type { Tone } from "../../api/job-states.ts";
import { readYamlDocuments } from "../../definitions/yaml.ts";
import { words } from "../../i18n/words.ts";
import { ConfirmButton } from "../../parts/buttons.tsx";
import { Card } from "../../parts/card.tsx";
import { Failure } from "../../parts/failure.tsx";
import { Table } from "../../parts/table.tsx";
import { RESULTS, t } from "./texts.ts";

const TONES: Record<Applied["result"], Tone> = {
  created: "succeeded",
  updated: "succeeded",
  unchanged: "cancelled",
  kept: "queued",
  conflict: "queued",
  invalid: "broken",
};

const EXAMPLE = "kind: queue\nname: invoices\nspec:\n  timeout: 30s";

export function Import(): VNode {
  const [text, setText] = useState("");
  const [unreadable, setUnreadable] = useState<Error>();
  const [force, setForce] = useState(false);
  const [results, setResults] = useState<Applied[]>();

  async function read(file?: File): Promise<void> {
    if (!file) return;
    const bytes = await file.arrayBuffer();
    try {
      setText(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
      setUnreadable(undefined);
    } catch (cause) {
      setUnreadable(new Error(t.notUtf8(file.name), { cause }));
    }
  }

  async function apply(api: Api): Promise<void> {
    const documents = readYamlDocuments(text);
    if (documents.length === 0) throw new Error(t.noDocuments);
    setResults((await api.send<{ items: Applied[] }>("POST", "/definitions/apply", { documents, force })).items);
  }

  return (
    <div class="stack">
      <Card title={t.import}>
        <div class="padded stack">
          <label class="field">
            {words.file}
            <input type="file" accept=".yaml,.yml" onChange={(event) => read(event.currentTarget.files?.[0])} />
          </label>
          <Failure error={unreadable} />
          <label class="field">
            {t.documents}
            <textarea
              rows={12}
              spellcheck={false}
              placeholder={EXAMPLE}
              value={text}
              onInput={(event) => setText(event.currentTarget.value)}
            />
          </label>
          <div class="spread">
            <label class="check">
              <input type="checkbox" checked={force} onChange={() => setForce(!force)} /> {t.force}
            </label>
            <ConfirmButton
              label={t.apply}
              primary
              title={t.applyTitle}
              confirm={t.applyDefinitions}
              destructive={force}
              change={apply}
            >
              <p>{t.applyMeans}</p>
            </ConfirmButton>
          </div>
        </div>
      </Card>
      {results && (
        <Card title={t.results}>
          <Table
            rows={results}
            keyOf={(row) => results.indexOf(row)}
            columns={[
              {
                label: words.definition,
                cell: ({ kind, name }) => (
                  <>
                    <span class="quiet">{kind}</span> {name}
                  </>
                ),
              },
              {
                label: t.result,
                class: "corner",
                cell: ({ result }) => <span class={`badge ${TONES[result]}`}>{RESULTS[result]}</span>,
              },
              { label: t.note, class: "note", cell: ({ message }) => message },
            ]}
          />
        </Card>
      )}
    </div>
  );
}
