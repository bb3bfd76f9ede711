import type { Pace } from "./messages.ts";

const [ACTIVE, BY_DEFAULT, PHASE, RECORD] = [0, 1, 2, 3];

/** The node's pace, in memory that a runner shares with its threads: a job that never yields sees a change too. */
export class SharedPace {
  readonly memory: SharedArrayBuffer;
  readonly #cells: Int32Array;

  constructor(memory = new SharedArrayBuffer(4 * Int32Array.BYTES_PER_ELEMENT)) {
    this.memory = memory;
    this.#cells = new Int32Array(memory);
  }

  write(pace: Pace | null): void {
    if (pace) this.#cells.set([Number(pace.byDefault), pace.phase, pace.record], BY_DEFAULT);
    Atomics.store(this.#cells, ACTIVE, Number(pace !== null));
  }

  read(): Pace | null {
    const cells = this.#cells;
    if (Atomics.load(cells, ACTIVE) === 0) return null;
    return { byDefault: cells[BY_DEFAULT] === 1, phase: cells[PHASE] as number, record: cells[RECORD] as number };
  }
}
