import { AuditEntry } from "@millrace/sdk/api";
import { parseJson } from "@millrace/sdk/json";
import { z } from "zod";
import { iso } from "../../../kernel/iso.ts";
import { keysetPage, Paging, pageSchema } from "../../../routing/paging.ts";
import { ADMINS, json, type Route, route } from "../../../routing/route.ts";
import type { AccessStore } from "../operations.ts";
import type { AuditRecord } from "./queries.ts";

function viewOf({ id, at, callerId, callerName, action, target, before, after, node }: AuditRecord): AuditEntry {
  const by = { id: callerId, name: JSON.parse(callerName) };
  return {
    id: String(id),
    at: iso(at),
    by,
    action,
    target: JSON.parse(target),
    before: parseJson(before),
    after: parseJson(after),
    node,
  };
}

export function auditRoutes(store: AccessStore): Route[] {
  return [
    route({
      method: "get",
      path: "/audit",
      id: "listAudit",
      summary: "List the changes and manual actions, newest first",
      roles: ADMINS,
      query: Paging.extend({
        by: z.string().optional().describe("The name of a user or a token"),
        action: z.string().regex(/^\w+$/, "must be an operation's id, such as saveQueue").optional(),
        target: z.string().optional().describe("A path below /api/v1, such as /queues/standard"),
      }),
      answers: { 200: { description: "A page of entries", schema: pageSchema(AuditEntry) } },
      async handle({ query: { limit, cursor, ...filter } }) {
        return json(keysetPage(await store.listAudit(filter, limit + 1, cursor), limit, ({ id }) => id, viewOf));
      },
    }),
  ];
}
