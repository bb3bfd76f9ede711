import type { Role } from "@millrace/sdk/api";
import type { Context } from "hono";
import { z } from "zod";
import type { Caller } from "../kernel/caller.ts";
import { parseOrRefuse, Refusal } from "../kernel/refusal.ts";
import { requireToken } from "../routing/bearer.ts";
import type { Deed, Gate } from "../routing/gate.ts";
import type { Route } from "../routing/route.ts";
import { MAX_BODY_BYTES, readJson, SMALL_BODY_BYTES, streamBody } from "./body.ts";
import type { GiveBack } from "./limits/allowance.ts";
import type { CallerLimits } from "./limits/caller-limits.ts";

const NOTHING = z.strictObject({});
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

/** A form sends its blank fields too. Only a read takes them for absent: an action could then strike every job. */
function parametersOf(c: Context, reads: boolean): Record<string, string | undefined> {
  const entries = Object.entries(c.req.queries()).map(([name, [value, second]]) => {
    if (second === undefined) return [name, reads && value === "" ? undefined : value];
    throw Refusal.invalid({ field: name.slice(0, 100), message: "is given more than once. Give one value." });
  });
  return Object.fromEntries(entries);
}

/** `/jobs/7/retry` is a deed done to `/jobs/7`. */
function targetOf(c: Context, { path }: Route): string {
  const [, collection, next = ""] = path.split("/");
  return next.startsWith("{") ? `/${collection}/${c.req.param(next.slice(1, -1))}` : `/${collection}`;
}

/** The role is checked before anything is read or looked up, and what was done is recorded before it is answered. */
export function serveRoute(route: Route, gate: Gate, limits: CallerLimits): (c: Context) => Promise<Response> {
  const { id, roles, query = NOTHING, body, handle, audited = route.method !== "get" && roles !== "open" } = route;
  const reads = route.method === "get" && !route.root;
  const takesNoBody = route.method !== "get" && !body && !route.anyBody;
  const defaults = query.safeParse({}).data;
  const mostBytes = roles === "open" ? SMALL_BODY_BYTES : MAX_BODY_BYTES;
  return async (c) => {
    if (route.tokenOnly) requireToken(c);
    const own = route.callerOf?.(c);
    const readmit = (): Promise<Caller> =>
      roles === "open" ? Promise.resolve(NOBODY) : own ? Promise.resolve(own) : admit(gate, c, roles);
    const caller = await readmit();
    limits.countRequest(caller);
    const given =
      defaults && !c.req.url.includes("?") ? defaults : parseOrRefuse(query, parametersOf(c, reads), "parameter");
    const entries: Promise<void>[] = [];
    // At once, so that a change is on record even if its answer then fails or is long in coming.
    const audit = (deed: Partial<Deed>): void =>
      void entries.push(gate.record(caller, { action: id, target: targetOf(c, route), ...deed }));
    const endWait = "wait" in given ? limits.beginWait(caller) : undefined;
    let share: Promise<GiveBack | undefined> | undefined;
    const turn = (bytes: number) => (share = limits.bodies.takeInTurn(caller, bytes, c.req.raw.signal));
    try {
      if (takesNoBody) parseOrRefuse(NOTHING, (await readJson(c, SMALL_BODY_BYTES, turn)) ?? {});
      const response = await handle({
        c,
        caller,
        query: given,
        body: body && (await readJson(c, mostBytes, turn)),
        readBody: streamBody(c, turn),
        audit,
        readmit,
      });
      if (audited && entries.length === 0) audit({});
      if (entries.length > 0) await Promise.all(entries);
      return response;
    } finally {
      void share?.then((giveBack) => giveBack?.());
      endWait?.();
    }
  };
}
