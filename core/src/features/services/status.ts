import type { Language, ServiceState, ServiceStatus, ServiceView } from "@millrace/sdk/api";
import { isAlive, type Node, stateOfNode } from "../../kernel/cluster/nodes.ts";
import { iso, isoOrNull } from "../../kernel/iso.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { TROUBLES } from "./alerts.ts";
import type { Texts } from "./contract.ts";
import { ANYWHERE } from "./names.ts";
import { obstacleTo } from "./obstacle.ts";
import type { ServiceStore } from "./operations.ts";
import type { Seat } from "./schema.ts";
import { advanced, dueAt, newSeat, nextRunAt, WAITING } from "./seat.ts";
import { MASTER } from "./spec.ts";
import { settledState } from "./state.ts";
import { isAbandoned, type Survey, survey } from "./survey.ts";
import { isGroup, type Service, type Standing, type Tree } from "./tree.ts";

/** Of a service that runs on each node, the seat that is shown is the first by this order. */
const NEWSWORTHY: ServiceState[] = ["not-responding", "waiting-to-stop", "running", "not-running", "waiting-to-run"];
const inLanguage = (texts: Partial<Texts> = {}, language: Language): string | undefined =>
  texts[language] ?? texts.en ?? texts.cs ?? texts.sk;

function seatsToShow({ seats }: Survey): Map<string, Seat> {
  const rank = ({ state, failures }: Seat): number =>
    (NEWSWORTHY.includes(state) ? NEWSWORTHY.indexOf(state) : NEWSWORTHY.length) - Math.sign(failures) / 2;
  const inUse = seats.filter((each) => each.current.jobId !== null || !isAbandoned(each)).map(({ current }) => current);
  inUse.sort((a, b) => rank(b) - rank(a) || (a.lastRunAt ?? 0) - (b.lastRunAt ?? 0));
  return new Map(inUse.map((seat) => [seat.sid, seat]));
}

/** The services in whose subtrees something runs. */
function astir(tree: Tree, { seats, heldSince }: Survey, nodes: Node[]): Set<string> {
  const found = new Set(seats.filter(({ current }) => current.jobId !== null).map(({ seat }) => seat.sid));
  const jobsRun = heldSince !== undefined && nodes.some((node) => isAlive(node) && node.stillFor !== heldSince);
  if (found.size > 0 || jobsRun) found.add(MASTER);
  for (const { sid, parent } of tree.all.toReversed()) if (parent && found.has(sid)) found.add(parent.sid);
  return found;
}

function actionsOf(service: Service, { wish, by }: Standing, { jobId }: Seat): ServiceStatus["actions"] {
  const own = by === service.sid;
  const allowed: Record<ServiceStatus["actions"][number], boolean> = {
    run: !isGroup(service) && wish !== "disable" && (own || by === null) && jobId === null,
    stop: !own,
    resume: own && wish === "stop",
    disable: wish !== "disable",
    enable: wish === "disable",
    edit: service.kind !== "managed",
    delete: service.kind === "user" && service.children.length === 0,
  };
  return (Object.keys(allowed) as ServiceStatus["actions"]).filter((action) => allowed[action]);
}

/** Reads how all services stand, and answers with a function that shows one. */
export async function viewsOf(
  kernel: Kernel,
  tree: Tree,
  language: Language,
): Promise<(service: Service) => ServiceView> {
  const [records, nodes] = await Promise.all([
    (kernel.store as ServiceStore).readServices(),
    kernel.membership.nodes(),
  ]);
  const now = kernel.clock.now();
  const surveyed = survey(tree, records, now);
  const shown = seatsToShow(surveyed);
  const busy = astir(tree, surveyed, nodes);
  const candidates = nodes
    .filter((node) => stateOfNode(node) === "up")
    .map((node) => ({ ...node, has: (activity: string) => node.activities.includes(activity) }));

  return (service) => {
    const { sid, kind, version, spec, children } = service;
    const standing = surveyed.standings.get(sid) as Standing;
    const { wish } = standing;
    const still = !busy.has(sid);
    const seat = shown.get(sid) ?? advanced(newSeat(service, ANYWHERE, now), null, service, wish, now);
    const state = isGroup(service)
      ? settledState("running", { wish, cycle: wish === "run" || !still ? "answering" : "none", overdue: false })
      : seat.state;

    const nextRun = state === "not-running" ? dueAt(seat, service) : nextRunAt(seat, service, now);
    const unexplained = state === "not-running" ? "No node has started it." : null;
    const obstacle = WAITING.includes(state) ? (obstacleTo(kernel, service, candidates) ?? unexplained) : null;
    const status: ServiceStatus = {
      state,
      kind,
      title: inLanguage(spec.title, language) ?? sid,
      description: inLanguage(spec.description, language) ?? null,
      children: children.length,
      actions: actionsOf(service, standing, seat),
      stoppedBy: standing.by,
      still,
      reason: seat.trouble ? `I${TROUBLES[seat.trouble].slice(1)}.` : obstacle,
      node: seat.jobId === null ? null : seat.node,
      pid: seat.pid,
      thread: seat.thread,
      job: seat.jobId === null ? null : String(seat.jobId),
      text: JSON.parse(seat.said ?? "null") || null,
      lastRun: isoOrNull(seat.lastRunAt),
      lastSuccess: isoOrNull(seat.lastSuccessAt),
      nextRun: WAITING.includes(state) ? iso(nextRun) : null,
      failures: seat.failures,
      lastError: seat.lastError ? { message: JSON.parse(seat.lastError), at: iso(seat.lastErrorAt ?? 0) } : null,
    };
    return { name: sid, version, spec, status };
  };
}

/** For viewers, who see no users' data. */
export function withoutData({ spec, status, ...view }: ServiceView): ServiceView {
  const hidden = { input: undefined, args: undefined };
  return { ...view, spec: { ...spec, ...hidden }, status: { ...status, text: null, lastError: null } };
}
