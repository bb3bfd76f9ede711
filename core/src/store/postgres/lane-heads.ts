import type { LaneHeads } from "../database.ts";
import { kindKey } from "../lanes.ts";

/** After this long a claim reads its lanes from their start again, in case a notice was lost. */
const TRUSTED_FOR = 1000;

interface Head {
  queue: string;
  /** No job up to this id is ready. */
  past: number;
  /** The oldest job that has become ready since the last claim began. */
  readied: number;
  since: number;
}

/**
 * Each claimed job leaves a dead entry at the head of its lane until a vacuum has run, and a claim that began there would
 * step over them all. So it begins where the last one ended.
 */
export function laneHeads(clock: () => number = () => performance.now()): LaneHeads {
  const heads = new Map<string, Head>();
  return {
    begin(lanes) {
      const now = clock();
      for (const [key, { since }] of heads) if (now - since > TRUSTED_FOR) heads.delete(key);
      const own = lanes.map((lane) => {
        const head = heads.get(kindKey(lane)) ?? { queue: lane.queue, past: 0, readied: Infinity, since: now };
        head.readied = Infinity;
        heads.set(kindKey(lane), head);
        return head;
      });
      return {
        past: Math.min(...own.map(({ past }) => past)),
        end(last) {
          for (const head of own) head.past = Math.min(last, head.readied - 1);
        },
      };
    },
    readied(queue, oldest) {
      for (const head of heads.values()) {
        if (head.queue !== queue) continue;
        head.readied = Math.min(head.readied, oldest);
        head.past = Math.min(head.past, oldest - 1);
      }
    },
    forget: () => heads.clear(),
  };
}
