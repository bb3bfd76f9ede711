import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { bodyOf, type Operation, openApi } from "../../api/openapi.ts";
import { texts } from "../../i18n/texts.ts";
import { words } from "../../i18n/words.ts";
import { useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { Heading } from "../../parts/heading.tsx";
import { Prose } from "../../parts/prose.tsx";
import { SchemaTree } from "./schema-tree.tsx";
import "./reference.css";

const t = texts({
  title: ["API reference", "Přehled API", "Prehľad API"],
  roles: ["Roles", "Role", "Roly"],
  anyone: ["anyone", "kdokoli", "ktokoľvek"],
  parameters: ["Parameters", "Parametry", "Parametre"],
  body: ["Body", "Tělo", "Telo"],
  noMatch: ["No call matches.", "Neodpovídá žádné volání.", "Nezodpovedá žiadne volanie."],
});

type Call = Operation & { method: string; path: string };

const TONES: Record<string, string> = { get: "running", post: "succeeded", delete: "broken" };

function Parts({ call }: { call: Call }): VNode {
  const body = bodyOf(call);
  const properties = Object.fromEntries(
    call.parameters.map(({ name, description, schema }) => [name, { description, ...schema }]),
  );
  const required = call.parameters.filter((parameter) => parameter.in === "path").map(({ name }) => name);
  return (
    <div class="call-parts">
      <p>
        <strong>{t.roles}:</strong> {call["x-roles"]?.join(", ") ?? t.anyone}
      </p>
      {call.parameters.length > 0 && <h3>{t.parameters}</h3>}
      <SchemaTree schema={{ properties, required }} />
      {body && <h3>{t.body}</h3>}
      {body && <SchemaTree schema={body} />}
      {Object.entries(call.responses).map(
        ([status, { description, content = {} }]) =>
          description && (
            <div key={status}>
              <h3>
                {status}{" "}
                <span class="quiet">
                  <Prose text={description} />
                </span>
              </h3>
              <SchemaTree schema={Object.values(content)[0]?.schema ?? {}} />
            </div>
          ),
      )}
    </div>
  );
}

function CallItem({ call }: { call: Call }): VNode {
  const [open, setOpen] = useState(false);
  return (
    <details class="call" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span class={`badge ${TONES[call.method] ?? "queued"}`}>{call.method.toUpperCase()}</span>{" "}
        <code>{call.path}</code>{" "}
        <span>
          <Prose text={call.summary} />
        </span>
      </summary>
      {open && <Parts call={call} />}
    </details>
  );
}

export default function ReferencePage(): VNode {
  const document = useLive(openApi);
  const [search, setSearch] = useState("");
  const calls = Object.entries(document.value?.paths ?? {})
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ ...operation, method, path })),
    )
    .filter((call) =>
      `${call.method} ${call.path} ${call.operationId} ${call.summary}`
        .toLowerCase()
        .includes(search.trim().toLowerCase()),
    );
  const tags = [...new Set(calls.flatMap(({ tags }) => tags))];
  return (
    <>
      <Heading title={t.title}>
        <div class="buttons">
          <input
            type="search"
            aria-label={words.search}
            placeholder={words.search}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
          <a class="button" href="api/v1/openapi.json" download="openapi.json">
            openapi.json
          </a>
        </div>
      </Heading>
      <LoadStatus of={document} />
      {document.value && calls.length === 0 && <p class="card empty">{t.noMatch}</p>}
      {tags.map((tag) => (
        <Card key={tag} title={tag}>
          {calls.map((call) => call.tags.includes(tag) && <CallItem key={call.operationId} call={call} />)}
        </Card>
      ))}
    </>
  );
}
