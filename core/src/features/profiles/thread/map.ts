/** Phase 3. */
import { DataError } from "@millrace/sdk";
import type { Entry } from "./entry.ts";
import { inPhase, isPermanent } from "./fault.ts";
import { mapperOf } from "./mapping/mapper.ts";
import { UNSURE } from "./mapping/quick.ts";
import type { Rejects } from "./rejects.ts";
import { hooked, type Work } from "./work.ts";

/** Mapped records, each beside the entry that it came from. */
export interface Mapped {
  values: unknown[];
  entries: Entry[];
}

export function batchMapper(work: Work, rejects: Rejects): (batch: Entry[]) => Promise<Mapped> {
  const { job, meter } = work;
  const { quick, map } = mapperOf(work.spec);
  const hooks = hooked(work, "afterParse");

  /** The record as the extensions leave it; none if one skips it. */
  async function afterParse(parsed: unknown): Promise<unknown[]> {
    let record = parsed;
    for (const [name, extension, conversion] of hooks) {
      const verdict: { veto?: string; skip?: true; record?: unknown } = Object(
        await extension.afterParse?.(conversion, record),
      );
      if (verdict.veto !== undefined) throw new DataError(`vetoed by ${name}: ${verdict.veto}`);
      if (verdict.skip) return [];
      if ("record" in verdict) ({ record } = verdict);
    }
    return [record];
  }

  async function slowly(entry: Entry): Promise<unknown[]> {
    let phase: "parse" | "map" = "parse";
    try {
      job.signal.throwIfAborted();
      const kept = hooks.length === 0 ? [entry.value] : await afterParse(entry.value);
      phase = "map";
      return kept.length === 0 ? [] : await map(kept[0], work);
    } catch (error) {
      if (!isPermanent(error)) throw inPhase(phase, error, entry);
      rejects.add(phase, entry, error.message);
      return [];
    }
  }

  return async (batch) => {
    const mapped: Mapped = { values: [], entries: [] };
    for (const entry of batch) {
      meter.counts.parsed++;
      if (entry.fault !== undefined) {
        rejects.add("parse", entry, entry.fault);
        continue;
      }
      // Where the throttle holds a job for each record. Its list items pause too, which only the slow way can.
      const pause = job.pause("record");
      if (pause) await pause;
      const value = quick && !pause && hooks.length === 0 ? quick(entry.value) : UNSURE;
      if (value !== UNSURE) {
        mapped.values.push(value);
        mapped.entries.push(entry);
        continue;
      }
      for (const each of await slowly(entry)) {
        mapped.values.push(each);
        mapped.entries.push(entry);
      }
    }
    return mapped;
  };
}
