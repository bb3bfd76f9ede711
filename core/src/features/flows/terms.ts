/** What the jobs of a run carry, and what their threads and the node say to each other. */
import type { Trace } from "@millrace/sdk";
import type { Declared, Parameters } from "./parameters.ts";

export const RUN = "system.flow";
export const SUB_FLOW = "system.subFlow";
export const FOR_EACH = "system.forEach";
export const BATCH_KEY = "system.batchKey";

export const RUN_WATCHER = "flows";

export const MOST_ITEMS = 100_000;
export const NO_SUCH_BATCH = 'there is no batch of this number. Name one that exists, or say "new" or "max".';

export type BatchChoice<Key = string> = "new" | "max" | number | { key: Key };

/** Under `start` in the terms of a run's own job, whose input is the flow's. */
export interface StartTerms {
  flow: string;
  batch: BatchChoice<string | number>;
  revision: "next" | number;
  /** The fields of the input that a rule has added. */
  offered?: string[];
}

/** What a step's expressions can read. `all` are the steps that it comes after, however far back. */
export interface Sight {
  parameters?: true;
  steps?: string[] | "all";
  item?: true;
}

/** The driver of a step's job, as far as the definition says. */
export type PlannedDriver = {
  name: "step";
  sees: Sight;
  when?: string | boolean;
  /** For a sub-flow. */
  declared?: Declared;
  /** For a forEach. */
  mostItems?: number;
};

export type StepDriver = PlannedDriver & {
  /** The holder whose parameters and steps it sees. */
  scope: number;
  /** The step's position there. */
  step: number;
  /** For an item. `item` is JSON, and is left out if it is large or unused. */
  each?: { index: number; part: number; item?: string };
  /** The one step that it reads. */
  handed?: StepValue;
  /** Its activity is privileged, and the run holds data that is not an admin's. */
  barred?: true;
};

export interface ValuesWanted {
  parameters: boolean;
  steps: string[] | "all";
  item: boolean;
}

/** The output is JSON, or null if it was too large to gather. */
export type StepValue = [name: string, state: "succeeded" | "skipped", output: string | null];

/** As JSON, which the node need not parse. */
export interface Values {
  parameters?: string;
  steps: StepValue[];
  item?: string;
}

/** The effect with which a sub-flow or a forEach begins to wait. The values are JSON. */
export type Begun = ({ parameters: string } | { items: string[] }) & { trace?: Trace };

/** The node's word on the input of a run that a rule has started. */
export type Checked = { parameters: Parameters } | { fault: string };
