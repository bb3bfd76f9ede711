import { DefinitionView, type Language, type Role } from "@millrace/sdk/api";
import type { Context } from "hono";
import type { z } from "zod";
import type { Changed, Definitions, IfVersion } from "../kernel/definitions/definitions.ts";
import type { Definition } from "../kernel/definitions/kind.ts";
import { quote, Refusal } from "../kernel/refusal.ts";
import { json, type RouteRequest } from "./route.ts";

/** How one kind of definition is served. */
export interface Served<Spec> {
  definitions: Definitions<Spec>;
  /** `/queues`; or, with `only`, the path of the one definition of that name. */
  path: string;
  only?: string;
  /** Who may read it. Only admins change definitions. */
  readers: readonly Role[];
  /** The spec as viewers get it, if it can hold what becomes the input of a job. */
  withoutData?(spec: Spec): Spec;
  status: z.ZodType;
  /** Its status has words, so that reading it takes `?language`. */
  translated?: true;
  /** Its list takes `?group`. */
  groupOf?(spec: Spec): string | undefined;
  statusesOf(names: string[], language?: Language): Promise<object[]>;
}

export const IF_MATCH = {
  "If-Match": 'The version that the change is based on, as in the ETag: "3"',
  "If-None-Match": "`*` refuses to replace one that exists",
};

export function ifVersion(c: Context): IfVersion {
  if (c.req.header("if-none-match") === "*") return "none";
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
  language?: Language,
): Promise<Response> {
  const [status] = await statusesOf([definition.name], language);
  return json({ ...definition, status }, 200, { etag: `"${definition.version}"` });
}

/** Tells the audit a definition's spec before and after a change, and gives the definition. */
export function audited<Spec>(
  { before, ...definition }: Changed<Spec>,
  audit: RouteRequest["audit"],
): Definition<Spec> {
  audit({ before, after: definition.spec });
  return definition;
}

export function viewSchema<Spec>({ definitions, status }: Served<Spec>): z.ZodType {
  return DefinitionView.extend({ spec: definitions.kind.schema, status });
}
