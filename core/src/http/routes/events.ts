import { setTimeout } from "node:timers/promises";
import type { HttpBindings } from "@hono/node-server";
import type { JobChange, ServerEvents } from "@millrace/sdk/api";
import { type SSEStreamingApi, streamSSE } from "hono/streaming";
import { z } from "zod";
import type { Caller } from "../../kernel/caller.ts";
import type { Events } from "../../kernel/events.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { Refusal } from "../../kernel/refusal.ts";
import { type Route, type RouteRequest, route, VIEWERS } from "../../routing/route.ts";
import { stateOf } from "../../store/records.ts";
import type { CallerLimits } from "../limits/caller-limits.ts";

const SEND_EVERY = 100;
const KEEP_ALIVE = 15_000;
const READMIT_EVERY = 1000;
const MOST_IDS = 100;
/** Only admins hear of the other kinds of definition. */
const KINDS_FOR_ALL = ["queue", "rule", "calendar", "flow", "profile", "service"];
const CHANGES_FOR_ALL = ["rules", "runs", "services", "alerts", "throttle", "deferred", "mail"];

/** What has happened since a client was last written to. It stays small however slowly the client reads. */
class Unsent {
  readonly jobs = new Map<string, JobChange>();
  readonly definitions = new Map<string, ServerEvents["definition"]>();
  readonly changed = new Set<string>();
  nodes = false;
  /** The node was cut off from the others' notices, so the client must read everything anew. */
  gap = false;

  addJobs({ queue, activity, stage, count, ids }: Events["jobs"]): void {
    const state = stage === "running" || stage === "removed" ? stage : stateOf({ stage, running: 0 });
    const key = `${state} ${queue} ${activity}`;
    const change = this.jobs.get(key) ?? { queue, activity, state, count: 0, ids: [] };
    change.count += count;
    change.ids.push(...ids.slice(0, MOST_IDS - change.ids.length).map(String));
    this.jobs.set(key, change);
  }
}

async function follow(
  { events, identity }: Kernel,
  request: RouteRequest,
  stream: SSEStreamingApi,
  closing: AbortSignal,
): Promise<void> {
  let caller: Caller | undefined = request.caller;
  const send = <Name extends keyof ServerEvents>(event: Name, data: ServerEvents[Name]): Promise<void> =>
    stream.writeSSE({ event, data: JSON.stringify(data) });
  let unsent = new Unsent();
  const gather = (type: keyof Events, event: Events[keyof Events]): void => {
    if (type === "jobs") unsent.addJobs(event as Events["jobs"]);
    else if (type === "definition-live")
      unsent.definitions.set(JSON.stringify(event), event as Events["definition-live"]);
    else if (type === "nodes") unsent.nodes = true;
    else if (type === "changed") unsent.changed.add((event as Events["changed"]).what);
    else if (type === "connection") unsent.gap ||= (event as Events["connection"]).up;
  };

  events.on("*", gather);
  try {
    await send("ready", { node: identity.name });
    for (let round = 1; !stream.aborted && !closing.aborted; round++) {
      await setTimeout(SEND_EVERY);
      if (round % (READMIT_EVERY / SEND_EVERY) === 0) {
        // While the database is away nobody can be shut out, and nothing happens that the stream could tell of.
        caller = await request.readmit().catch((error) => (error instanceof Refusal ? undefined : caller));
      }
      if (!caller) return;
      const { jobs, definitions, changed, nodes, gap } = unsent;
      unsent = new Unsent();
      if (gap) await send("ready", { node: identity.name });
      if (jobs.size > 0) await send("jobs", { changes: [...jobs.values()] });
      for (const definition of definitions.values())
        if (caller.role === "admin" || KINDS_FOR_ALL.includes(definition.kind)) await send("definition", definition);
      for (const what of changed)
        if (caller.role === "admin" || CHANGES_FOR_ALL.includes(what)) await send("changed", { what });
      if (nodes) await send("nodes", {});
      if (round % (KEEP_ALIVE / SEND_EVERY) === 0) await stream.write(": still here\n\n");
    }
  } finally {
    events.off("*", gather);
  }
}

export function eventRoutes(kernel: Kernel, limits: CallerLimits, closing: AbortSignal): Route[] {
  function open(request: RouteRequest): Response {
    const { c, caller } = request;
    const { socket } = (c.env as HttpBindings).incoming;
    const close = limits.openStream(caller);
    const response = streamSSE(c, async (stream) => {
      // An answer that waits behind another on its connection is never told that the connection has ended.
      const abort = (): void => stream.abort();
      socket.once("close", abort);
      try {
        // Nobody reads or closes the stream of a HEAD, so following it would never end.
        if (c.req.method !== "HEAD" && !socket.destroyed) await follow(kernel, request, stream, closing);
      } finally {
        socket.off("close", abort);
        close();
      }
    });
    // Or nginx would hold events back until its buffer is full.
    response.headers.set("x-accel-buffering", "no");
    return response;
  }

  return [
    route({
      method: "get",
      path: "/events",
      id: "streamEvents",
      roles: VIEWERS,
      summary: "Follow changes as server-sent events: `ready`, `jobs`, `definition`, `nodes` and `changed`",
      answers: { 200: { description: "A stream that stays open", schema: z.string(), mediaType: "text/event-stream" } },
      handle: open,
    }),
  ];
}
