/** Telling jobs apart by their kind and their lane. */
import { type Group, groupBy } from "./group-by.ts";
import type { Kind, Lane } from "./records.ts";

export const kindKey = ({ queue, activity, context, priority, place }: Kind): string =>
  `${queue} ${activity} ${context} ${priority} ${place}`;

export const laneKey = (lane: Lane): string => `${lane.stage} ${kindKey(lane)}`;

const sameKind = (a: Kind, b: Kind): boolean =>
  a.priority === b.priority &&
  a.queue === b.queue &&
  a.activity === b.activity &&
  a.context === b.context &&
  a.place === b.place;

export const byKind = <Job extends Kind>(jobs: Job[]): Group<Job>[] => groupBy<Job>(jobs, kindKey, sameKind);

export const byLane = <Job extends Lane>(jobs: Job[]): Group<Job>[] =>
  groupBy<Job>(jobs, laneKey, (a, b) => a.stage === b.stage && sameKind(a, b));
