import { LANGUAGES, VersionView } from "@millrace/sdk/api";
import { parseJson } from "@millrace/sdk/json";
import type { Context } from "hono";
import { z } from "zod";
import { type Caller, seesData } from "../kernel/caller.ts";
import type { Definition } from "../kernel/definitions/kind.ts";
import { iso } from "../kernel/iso.ts";
import { quote, Refusal } from "../kernel/refusal.ts";
import { keysetPage, Paging, pageSchema, ShortPaging } from "./paging.ts";
import { ADMINS, json, nameIn, noContent, type Route, route } from "./route.ts";
import { audited, definitionAnswer, IF_MATCH, ifVersion, type Served, viewSchema } from "./served.ts";

const IN_A_LANGUAGE = {
  language: z.enum(LANGUAGES).optional().describe("That of the words in `status`. Absent: `en`"),
};

const IN_A_GROUP = { group: z.string().optional().describe("Only those of this group") };

/** The routes that every kind has. */
export function definitionRoutes<Spec>(served: Served<Spec>): Route[] {
  const { definitions, only } = served;
  const kind = definitions.kind.name;
  const Kind = kind.replace(/^./, (letter) => letter.toUpperCase());
  const path = only ? served.path : `${served.path}/{name}`;
  const nameOf = (c: Context): string => only ?? nameIn(c);
  const shownTo = (caller: Caller, definition: Definition<Spec>): Definition<Spec> =>
    served.withoutData && !seesData(caller) ? { ...definition, spec: served.withoutData(definition.spec) } : definition;
  const answers = { 200: { description: `The ${kind}`, schema: viewSchema(served) } };
  const wording = (served.translated ? IN_A_LANGUAGE : {}) as typeof IN_A_LANGUAGE;

  const ofOne = [
    route({
      method: "get",
      path,
      id: `get${Kind}`,
      roles: served.readers,
      summary: `Read the ${kind}`,
      query: z.strictObject(wording),
      answers,
      handle: ({ c, caller, query }) =>
        definitionAnswer(served, shownTo(caller, definitions.get(nameOf(c))), query.language),
    }),
    route({
      method: "put",
      path,
      id: `save${Kind}`,
      roles: ADMINS,
      summary: `Save the ${kind}; what the body leaves out takes its default`,
      headers: IF_MATCH,
      body: definitions.kind.schema,
      answers,
      handle: async ({ c, body, audit }) =>
        definitionAnswer(served, audited(await definitions.save(nameOf(c), body, ifVersion(c)), audit)),
    }),
    route({
      method: "get",
      path: `${path}/versions`,
      id: `list${Kind}Versions`,
      roles: ADMINS,
      summary: "List every saved version, newest first",
      query: Paging,
      answers: { 200: { description: "A page of versions", schema: pageSchema(VersionView) } },
      async handle({ c, query: { limit, cursor } }) {
        const records = await definitions.versions(nameOf(c), limit + 1, cursor);
        const view = ({ version, spec, source, savedAt }: (typeof records)[number]): VersionView => {
          return { version, spec: parseJson(spec ?? "null") as VersionView["spec"], source, savedAt: iso(savedAt) };
        };
        return json(keysetPage(records, limit, ({ version }) => version, view));
      },
    }),
    route({
      method: "post",
      path: `${path}/versions/{n}/restore`,
      id: `restore${Kind}`,
      roles: ADMINS,
      summary: "Make an earlier version's spec the current one",
      headers: IF_MATCH,
      answers,
      async handle({ c, audit }) {
        const version = c.req.param("n") as string;
        if (!/^\d{1,15}$/.test(version))
          throw new Refusal("not-found", `${quote(version)} is not the number of a version`);
        return definitionAnswer(
          served,
          audited(await definitions.restore(nameOf(c), Number(version), ifVersion(c)), audit),
        );
      },
    }),
  ];
  if (only) return ofOne;

  return [
    route({
      method: "get",
      path: served.path,
      id: `list${Kind}s`,
      roles: served.readers,
      summary: `List the ${kind}s, newest first`,
      query: ShortPaging.extend({ ...wording, ...((served.groupOf ? IN_A_GROUP : {}) as typeof IN_A_GROUP) }),
      answers: { 200: { description: `A page of ${kind}s`, schema: pageSchema(viewSchema(served)) } },
      async handle({ caller, query: { limit, cursor = Infinity, language, group } }) {
        const earlier = definitions
          .placed()
          .filter(
            ({ place, definition }) =>
              place < cursor && (group === undefined || served.groupOf?.(definition.spec) === group),
          );
        const { items, next } = keysetPage(
          earlier.reverse(),
          limit,
          ({ place }) => place,
          ({ definition }) => shownTo(caller, definition),
        );
        const statuses = await served.statusesOf(
          items.map(({ name }) => name),
          language,
        );
        return json({ items: items.map((item, index) => ({ ...item, status: statuses[index] })), next });
      },
    }),
    ...ofOne,
    route({
      method: "delete",
      path,
      id: `delete${Kind}`,
      roles: ADMINS,
      summary: `Delete the ${kind}; its versions stay`,
      headers: IF_MATCH,
      answers: { 204: { description: "Deleted" } },
      async handle({ c, audit }) {
        audited(await definitions.delete(nameOf(c), ifVersion(c)), audit);
        return noContent();
      },
    }),
  ];
}
