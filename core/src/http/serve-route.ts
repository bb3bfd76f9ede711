import type { Role } from "@millrace/sdk/api";
import type { Context } from "hono";
import { z } from "zod";
import type { Caller } from "../kernel/caller.ts";
import { parseOrRefuse, Refusal } from "../kernel/refusal.ts";
import type { Deed, Gate } from "../routing/gate.ts";
import type { Route } from "../routing/route.ts";
import { readJson } from "./body.ts";

const NO_QUERY = z.strictObject({});
/** The caller of an open route. No other route lets it in, whatever its role. */
const NOBODY: Caller = { id: null, name: "", role: "viewer", activities: [], contexts: [] };

export async function admit(gate: Gate, c: Context, roles: readonly Role[]): Promise<Caller> {
  const caller = await gate.identify(c);
  if (roles.includes(caller.role)) return caller;
  throw new Refusal(
    "forbidden",
    `this needs the role ${roles.join(" or ")}, and "${caller.name}" has the role ${caller.role}`,
  );
}

function parametersOf(c: Context): Record<string, string | undefined> {
  const entries = Object.entries(c.req.queries()).map(([name, [value, second]]) => {
    if (second === undefined) return [name, value];
    throw Refusal.invalid({ field: name.slice(0, 100), message: "is given more than once. Give one value." });
  });
  return Object.fromEntries(entries);
}

/** The role is checked before anything is read or looked up, and what was done is recorded before it is answered. */
export function serveRoute(route: Route, gate: Gate): (c: Context) => Promise<Response> {
  const { id, roles, query = NO_QUERY, body, handle, audited = route.method !== "get" && roles !== "open" } = route;
  const defaults = query.safeParse({}).data;
  return async (c) => {
    const caller = roles === "open" ? NOBODY : await admit(gate, c, roles);
    const given = defaults && !c.req.url.includes("?") ? defaults : parseOrRefuse(query, parametersOf(c));
    const deeds: Partial<Deed>[] = [];
    const response = await handle({
      c,
      caller,
      query: given,
      body: body && (await readJson(c)),
      audit: (deed) => deeds.push(deed),
    });
    if (audited && deeds.length === 0) deeds.push({});
    if (deeds.length === 0) return response;
    // `/jobs/7/retry` is a deed done to `/jobs/7`.
    const target = c.req.path
      .split("/")
      .slice(3, route.path.includes("{") ? 5 : 4)
      .join("/");
    await Promise.all(deeds.map((deed) => gate.record(caller, { action: id, target: `/${target}`, ...deed })));
    return response;
  };
}
