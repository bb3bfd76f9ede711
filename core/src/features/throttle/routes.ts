import { ThrottleStatus, ThrottleView } from "@millrace/sdk/api";
import { isFields } from "@millrace/sdk/json";
import { z } from "zod";
import { parseOrRefuse, Refusal } from "../../kernel/refusal.ts";
import { json, OPERATORS, type Route, type RouteRequest, route, VIEWERS } from "../../routing/route.ts";
import { Given, type SavedSettings } from "./settings.ts";

export interface ThrottleParts {
  settings: SavedSettings;
  view(): ThrottleView;
  /** Resolves once the node goes by the settings as they are now. */
  apply(): Promise<void>;
}

/** What `GET` answered can be sent back with a change. */
function withoutStatus(body: unknown): unknown {
  if (!isFields(body)) return body;
  return Object.fromEntries(Object.entries(body).filter(([name]) => !Object.hasOwn(ThrottleStatus.shape, name)));
}

const Toggle = z.strictObject({ simulate: z.stringbool({ error: "must be true or false" }).optional() });

export function throttleRoutes({ settings, view, apply }: ThrottleParts): Route[] {
  const answers = { 200: { description: "This node's throttle", schema: ThrottleView } };

  async function change({ caller, audit }: RouteRequest, changes: Given): Promise<Response> {
    const before = settings.current;
    const names = Object.keys(changes) as (keyof Given)[];
    const field = names.find((name) => name !== "simulate" && changes[name] !== before[name]);
    if (field && caller.role !== "admin")
      throw Refusal.forbidden({ field, message: "only an admin may change it. An operator may change `simulate`." });
    const allowed = caller.role === "admin" ? changes : { simulate: changes.simulate ?? before.simulate };
    await settings.change((given) => ({ ...given, ...allowed }));
    audit({ action: "saveThrottle", target: "/throttle", before, after: settings.current });
    await apply();
    return json(view());
  }

  return [
    route({
      method: "get",
      path: "/throttle",
      id: "getThrottle",
      roles: VIEWERS,
      summary: "Read this node's throttle: its settings, its load, and what it would slow",
      answers,
      handle: () => json(view()),
    }),
    route({
      method: "put",
      path: "/throttle",
      id: "saveThrottle",
      roles: OPERATORS,
      summary: "Change the throttle's settings; what the body leaves out stays as it is",
      body: Given,
      answers,
      handle: (request) => change(request, parseOrRefuse(Given, withoutStatus(request.body))),
    }),
    ...(["get", "post"] as const).map((method) =>
      route({
        method,
        path: "/dw/rc/v1/throttle",
        root: true,
        tokenOnly: true,
        id: "toggleThrottle",
        roles: OPERATORS,
        audited: false,
        summary: "Lobster_data's switch",
        query: Toggle,
        answers,
        handle(request) {
          const { simulate } = request.query;
          return simulate === undefined || request.c.req.method === "HEAD"
            ? json(view())
            : change(request, { simulate });
        },
      }),
    ),
  ];
}
