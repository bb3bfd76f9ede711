import { type Node, takes } from "../../../kernel/cluster/nodes.ts";
import { onNode, onNodeType, readPlace } from "../../../kernel/cluster/places.ts";
import type { JobWithTerms, Terms } from "../../../kernel/jobs/terms.ts";
import { iso } from "../../../kernel/jobs/views.ts";
import type { Kernel } from "../../../kernel/kernel.ts";
import { DEFAULT_QUEUE_SPEC } from "../../../kernel/queues/spec.ts";
import { dateText } from "../schedule/days.ts";
import type { Launch, Order, Seams, TaskKind } from "../seams.ts";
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

  async launch(rule: Rule, due: Due, lastSuccessDueAt: number | null, liveNodes: LiveNodes): Promise<Launch> {
    const jobOf = (order: Omit<Order, "terms">): JobWithTerms => this.#jobOf(rule, due, lastSuccessDueAt, order);
    try {
      const section = sectionOf(this.#seams.sections, rule.spec);
      if (section) return await section.launch(rule, due, jobOf);
      if (due.reason === "startup") return { starts: [{ job: jobOf({ place: onNode(this.#kernel.identity.name) }) }] };
      if (rule.spec.runsOn === "one") return { starts: [{ job: jobOf({}) }] };

      const nodeType = this.#nodeTypeOf(jobOf({}));
      const nodes = (await liveNodes()).filter(({ types }) => takes(types, nodeType));
      const [first, ...others] = nodes.map(({ name }) => ({ job: jobOf({ place: onNode(name) }), node: name }));
      if (first) return { starts: [first, ...others] };
      return { skipped: { reason: "no-node", message: `no live node has the type "${nodeType}"` } };
    } catch (error) {
      return { skipped: { reason: "error", message: refusalOf(error).message } };
    }
  }

  /** The type of node that the rule's jobs need; nothing if no job can be made without an occurrence, or at all. */
  nodeTypeOf(rule: Rule): string | undefined {
    try {
      return this.#nodeTypeOf(this.#jobOf(rule, { dueAt: 0, cycleDay: 0, cycleEnd: 0 }, null, {}));
    } catch (error) {
      return void refusalOf(error);
    }
  }

  #nodeTypeOf({ queue, place = "" }: JobWithTerms): string {
    const ofQueue = (this.#kernel.queues.find(queue)?.spec ?? DEFAULT_QUEUE_SPEC).nodeType;
    const wanted = readPlace(place, ofQueue);
    return "nodeType" in wanted ? wanted.nodeType : ofQueue;
  }

  #jobOf({ name, spec }: Rule, due: Due, lastSuccess: number | null, order: Omit<Order, "terms">): JobWithTerms {
    const lastSuccessDueAt = lastSuccess === null ? null : iso(lastSuccess);
    const terms: Terms = {
      origin: { rule: name },
      occurrence: { dueAt: iso(due.dueAt), cycleDate: dateText(due.cycleDay), lastSuccessDueAt },
    };
    if (spec.extensions.length > 0) terms.extensions = spec.extensions;
    const place = order.place ?? (spec.nodeType && onNodeType(spec.nodeType));
    const job = (kindOf(this.#seams.tasks, spec.task) as TaskKind).jobOf(spec.task as never, {
      ...order,
      terms,
      place,
    });
    return place ? { ...job, place } : job;
  }
}
