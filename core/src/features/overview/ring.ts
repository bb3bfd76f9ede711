export interface Figures {
  succeeded: number;
  broken: number;
  backlog: number;
  wait: number;
  threads: number;
}

export const NOTHING: Figures = { succeeded: 0, broken: 0, backlog: 0, wait: 0, threads: 0 };

/** What happened between two instants. A queue in which nothing did is left out, so an idle node keeps next to nothing. */
export interface Period {
  from: number;
  to: number;
  all: Figures;
  queues: Map<string, Figures>;
}

/** Over a longer time, ends add up, and of the rest the peak counts. */
function inTurn(earlier: Figures = NOTHING, later: Figures): Figures {
  return {
    succeeded: earlier.succeeded + later.succeeded,
    broken: earlier.broken + later.broken,
    backlog: Math.max(earlier.backlog, later.backlog),
    wait: Math.max(earlier.wait, later.wait),
    threads: Math.max(earlier.threads, later.threads),
  };
}

/** Several queues at one time. */
export function together(queues: Iterable<Figures>): Figures {
  const add = (sum: Figures, each: Figures): Figures => ({
    ...inTurn(sum, each),
    backlog: sum.backlog + each.backlog,
    threads: sum.threads + each.threads,
  });
  return [...queues].reduce(add, NOTHING);
}

const POINTS = 120;

/** The last `span` milliseconds, in about 120 periods. */
export class Ring {
  readonly periods: Period[] = [];
  readonly #span: number;

  constructor(span: number) {
    this.#span = span;
  }

  add(next: Period): void {
    const last = this.periods.at(-1);
    // By its middle, since timers are a little early or late.
    if (last && (next.from + next.to) / 2 - last.from < this.#span / POINTS) {
      last.to = next.to;
      last.all = inTurn(last.all, next.all);
      for (const [queue, figures] of next.queues) last.queues.set(queue, inTurn(last.queues.get(queue), figures));
    } else this.periods.push({ ...next, queues: new Map(next.queues) });
    while ((this.periods[0] as Period).to < next.to - this.#span) this.periods.shift();
  }
}
