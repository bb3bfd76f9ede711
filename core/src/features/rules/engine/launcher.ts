import { type Node, takes } from "../../../kernel/cluster/nodes.ts";
import { onNode, onNodeType, readPlace } from "../../../kernel/cluster/places.ts";
import { iso } from "../../../kernel/iso.ts";
import type { JobWithTerms, Terms } from "../../../kernel/jobs/terms.ts";
import type { Kernel } from "../../../kernel/kernel.ts";
import { STANDARD_QUEUE } from "../../../kernel/queues/names.ts";
import { DEFAULT_QUEUE_SPEC } from "../../../kernel/queues/spec.ts";
import { Refusal } from "../../../kernel/refusal.ts";
import type { Situation } from "../parts.ts";
import { dateText } from "../schedule/days.ts";
import type { Timetable } from "../schedule/timetable.ts";
import type { Asking, Launch, Seams, TaskKind } from "../seams.ts";
import { kindOf, type Rule, sectionOf } from "../spec.ts";
import { refusalOf } from "./planner.ts";
import type { Due } from "./state.ts";

/** Those that are in service, read at most once for each set of decisions. */
export type LiveNodes = () => Promise<Node[]>;

/** Makes the jobs of an occurrence. */
export class Launcher {
  readonly #kernel: Kernel;
  readonly #seams: Required<Seams>;

  constructor(kernel: Kernel, seams: Required<Seams>) {
    this.#kernel = kernel;
    this.#seams = seams;
  }

  liveNodes(): LiveNodes {
    let read: Promise<Node[]> | undefined;
    const inService = (nodes: Node[]): Node[] => nodes.filter(({ state, draining }) => state === "up" && !draining);
    return () => (read ??= this.#kernel.membership.nodes().then(inService));
  }

  async launch({ rule, standing, timetable }: Situation, due: Due, liveNodes: LiveNodes): Promise<Launch> {
    const jobOf: Asking["jobOf"] = (order) => this.#jobOf(rule, due, standing.lastSuccessDueAt, order);
    try {
      const section = sectionOf(this.#seams.sections, rule.spec);
      if (section && timetable instanceof Refusal) throw timetable;
      if (section) return await section.launch(rule, { due, timetable: timetable as Timetable, jobOf });
      if (due.reason === "startup") return { starts: [{ job: jobOf({ place: onNode(this.#kernel.identity.name) }) }] };
      if (rule.spec.runsOn === "one") return { starts: [{ job: jobOf({}) }] };

      const nodeType = this.#nodeTypeOf(jobOf({}));
      const nodes = (await liveNodes()).filter(({ types }) => takes(types, nodeType));
      const starts = nodes.map(({ name }) => ({ job: jobOf({ place: onNode(name) }), node: name }));
      if (starts.length > 0) return { starts };
      return { skipped: { reason: "no-node", message: `no live node has the type "${nodeType}"` } };
    } catch (error) {
      return { skipped: { reason: "error", message: refusalOf(error).message } };
    }
  }

  /** The type of node that the rule's jobs need. If no job can be made without an occurrence, it goes by the task's queue. */
  nodeTypeOf(rule: Rule): string {
    if (rule.spec.nodeType) return rule.spec.nodeType;
    try {
      return this.#nodeTypeOf(this.#jobOf(rule, { dueAt: 0, cycleDay: 0, cycleEnd: 0 }, null, {}));
    } catch (error) {
      refusalOf(error);
      return this.#nodeTypeOf({ queue: (rule.spec.task.queue as string | undefined) ?? STANDARD_QUEUE });
    }
  }

  #nodeTypeOf({ queue, place = "" }: Pick<JobWithTerms, "queue" | "place">): string {
    const ofQueue = (this.#kernel.queues.find(queue)?.spec ?? DEFAULT_QUEUE_SPEC).nodeType;
    const wanted = readPlace(place, ofQueue);
    return "nodeType" in wanted ? wanted.nodeType : ofQueue;
  }

  #jobOf(
    { name, spec }: Rule,
    due: Due,
    lastSuccess: number | null,
    { folders, ...order }: Parameters<Asking["jobOf"]>[0],
  ): JobWithTerms {
    const lastSuccessDueAt = lastSuccess === null ? null : iso(lastSuccess);
    const terms: Terms = {
      origin: { rule: name },
      occurrence: { dueAt: iso(due.dueAt), cycleDate: dateText(due.cycleDay), lastSuccessDueAt },
    };
    if (spec.extensions.length > 0) terms.extensions = spec.extensions;
    const place = order.place ?? (spec.nodeType && onNodeType(spec.nodeType));
    if (folders) {
      terms.allow = { folders };
      terms.lineage = { allow: terms.allow, place: order.place };
    }
    const job = (kindOf(this.#seams.tasks, spec.task) as TaskKind).jobOf(spec.task as never, {
      ...order,
      terms,
      place,
    });
    return place ? { ...job, place } : job;
  }
}
