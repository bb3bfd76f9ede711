import { Applied, DefinitionDocument, DefinitionView, VersionView } from "@millrace/sdk/api";
import type { Context } from "hono";
import { z } from "zod";
import { applyDocuments } from "../../kernel/definitions/apply.ts";
import type { Definitions } from "../../kernel/definitions/definitions.ts";
import type { Definition } from "../../kernel/definitions/kind.ts";
import { iso } from "../../kernel/jobs/views.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { parseOrRefuse, quote, Refusal } from "../../kernel/refusal.ts";
import { keysetPage, Paging, pageSchema, ShortPaging, slicePage } from "../paging.ts";
import { json, noContent, type Route, route } from "../route.ts";

/** How one kind of definition is served. */
export interface Served<Spec> {
  definitions: Definitions<Spec>;
  /** `/queues`; or, with `only`, the path of the one definition of that name. */
  path: string;
  only?: string;
  status: z.ZodType;
  statusesOf(names: string[]): Promise<object[]>;
}

const IF_MATCH = { "If-Match": 'The version that the change is based on, as in the ETag: "3"' };

function ifVersion(c: Context): number | "any" | undefined {
  const header = c.req.header("if-match");
  if (header === undefined || header === "*") return header && "any";
  const version = /^(?:W\/)?"?(\d{1,15})"?$/.exec(header)?.[1];
  if (version === undefined)
    throw new Refusal("unreadable", `If-Match must be a version, such as "3", not ${quote(header)}`);
  return Number(version);
}

export async function definitionAnswer<Spec>(
  { statusesOf }: Served<Spec>,
  definition: Definition<Spec>,
): Promise<Response> {
  const [status] = await statusesOf([definition.name]);
  return json({ ...definition, status }, 200, { etag: `"${definition.version}"` });
}

export function viewSchema<Spec>({ definitions, status }: Served<Spec>): z.ZodType {
  return DefinitionView.extend({ spec: definitions.kind.schema, status });
}

/** The routes that every kind has. */
export function definitionRoutes<Spec>(served: Served<Spec>): Route[] {
  const { definitions, only } = served;
  const kind = definitions.kind.name;
  const Kind = kind.replace(/^./, (letter) => letter.toUpperCase());
  const path = only ? served.path : `${served.path}/{name}`;
  const nameOf = (c: Context): string => only ?? (c.req.param("name") as string);
  const answers = { 200: { description: `The ${kind}`, schema: viewSchema(served) } };

  const ofOne = [
    route({
      method: "get",
      path,
      id: `get${Kind}`,
      summary: `Read the ${kind}`,
      answers,
      handle: ({ c }) => definitionAnswer(served, definitions.get(nameOf(c))),
    }),
    route({
      method: "put",
      path,
      id: `save${Kind}`,
      summary: `Save the ${kind}; what the body leaves out takes its default`,
      headers: IF_MATCH,
      body: definitions.kind.schema,
      answers,
      handle: async ({ c, body }) => definitionAnswer(served, await definitions.save(nameOf(c), body, ifVersion(c))),
    }),
    route({
      method: "get",
      path: `${path}/versions`,
      id: `list${Kind}Versions`,
      summary: "List every saved version, newest first",
      query: Paging,
      answers: { 200: { description: "A page of versions", schema: pageSchema(VersionView) } },
      async handle({ c, query: { limit, cursor } }) {
        const records = await definitions.versions(nameOf(c), limit + 1, cursor);
        const view = ({ version, spec, source, savedAt }: (typeof records)[number]): VersionView => {
          return { version, spec: JSON.parse(spec ?? "null"), source, savedAt: iso(savedAt) };
        };
        return json(keysetPage(records, limit, ({ version }) => version, view));
      },
    }),
    route({
      method: "post",
      path: `${path}/versions/{n}/restore`,
      id: `restore${Kind}`,
      summary: "Make an earlier version's spec the current one",
      headers: IF_MATCH,
      answers,
      async handle({ c }) {
        const version = c.req.param("n") as string;
        if (!/^\d{1,15}$/.test(version))
          throw new Refusal("not-found", `${quote(version)} is not the number of a version`);
        return definitionAnswer(served, await definitions.restore(nameOf(c), Number(version), ifVersion(c)));
      },
    }),
  ];
  if (only) return ofOne;

  return [
    route({
      method: "get",
      path: served.path,
      id: `list${Kind}s`,
      summary: `List the ${kind}s, newest first`,
      query: ShortPaging,
      answers: { 200: { description: `A page of ${kind}s`, schema: pageSchema(viewSchema(served)) } },
      async handle({ query }) {
        const { items, next } = slicePage(definitions.all().reverse(), query);
        const statuses = await served.statusesOf(items.map(({ name }) => name));
        return json({ items: items.map((item, index) => ({ ...item, status: statuses[index] })), next });
      },
    }),
    ...ofOne,
    route({
      method: "delete",
      path,
      id: `delete${Kind}`,
      summary: `Delete the ${kind}; its versions stay`,
      headers: IF_MATCH,
      answers: { 204: { description: "Deleted" } },
      handle: ({ c }) => definitions.delete(nameOf(c), ifVersion(c)).then(noContent),
    }),
  ];
}

export function settingsRoutes({ settings }: Kernel): Route[] {
  return definitionRoutes({
    definitions: settings,
    path: "/settings",
    only: "settings",
    status: z.object({}),
    statusesOf: async () => [{}],
  });
}

const Apply = z.strictObject({ documents: z.array(DefinitionDocument).max(10_000), force: z.boolean().optional() });

export function definitionFileRoutes({ store, definitions }: Kernel): Route[] {
  return [
    route({
      method: "get",
      path: "/definitions",
      id: "exportDefinitions",
      summary: "Read every definition, as the documents of a definition file",
      answers: { 200: { description: "All of them, in one page", schema: pageSchema(DefinitionDocument) } },
      handle() {
        const items = definitions.flatMap((each) =>
          each.all().map(({ name, spec }) => ({ kind: each.kind.name, name, spec })),
        );
        return json({ items, next: null });
      },
    }),
    route({
      method: "post",
      path: "/definitions/apply",
      id: "applyDefinitions",
      summary: "Apply the documents of definition files, each on its own",
      body: Apply,
      answers: { 200: { description: "What came of each", schema: z.object({ items: z.array(Applied) }) } },
      async handle({ body }) {
        const { documents, force } = parseOrRefuse(Apply, body);
        return json({ items: await applyDocuments(store, definitions, documents, force ? "force" : "apply") });
      },
    }),
  ];
}
