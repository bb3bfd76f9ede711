import { Applied, DefinitionDocument } from "@millrace/sdk/api";
import { z } from "zod";
import { applyDocuments } from "../../kernel/definitions/apply.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { parseOrRefuse, shortList } from "../../kernel/refusal.ts";
import { Limit, Paging, pageSchema, slicePage } from "../../routing/paging.ts";
import { ADMINS, json, type Route, route } from "../../routing/route.ts";

const Apply = z.strictObject({ documents: shortList(DefinitionDocument, 10_000), force: z.boolean().optional() });

export function definitionFileRoutes({ store, definitions }: Kernel): Route[] {
  return [
    route({
      method: "get",
      path: "/definitions",
      id: "exportDefinitions",
      roles: ADMINS,
      summary: "Read every definition, as the documents of a definition file",
      query: Paging.extend({ limit: Limit.optional().describe("Absent: all, in one page") }),
      answers: { 200: { description: "A page of documents", schema: pageSchema(DefinitionDocument) } },
      handle({ query: { limit = Infinity, cursor } }) {
        const items = definitions.flatMap((each) =>
          each.all().map(({ name, spec }) => ({ kind: each.kind.name, name, spec })),
        );
        return json(slicePage(items, { limit, cursor }));
      },
    }),
    route({
      method: "post",
      path: "/definitions/apply",
      id: "applyDefinitions",
      roles: ADMINS,
      audited: false,
      summary: "Apply the documents of definition files, each on its own",
      body: Apply,
      answers: { 200: { description: "What came of each", schema: z.object({ items: z.array(Applied) }) } },
      async handle({ body, audit }) {
        const { documents, force } = parseOrRefuse(Apply, body ?? {});
        return json({ items: await applyDocuments(store, definitions, documents, force ? "force" : "apply", audit) });
      },
    }),
  ];
}
