/** What other features hand to the services. */
import type { Language } from "@millrace/sdk/api";
import type { InNodeCycle } from "../../kernel/cycles/in-node.ts";
import type { JobWithTerms } from "../../kernel/jobs/terms.ts";

export type Texts = Record<Language, string>;

export type SystemCycle = InNodeCycle;

/** A child of MASTER that runs in the node, beside the others. Without `run` it only groups its own children. */
export interface SystemService {
  sid: string;
  title: Texts;
  description: Texts;
  /** The default pause between cycles. The first comes this long after the first start, unless it is woken. */
  every?: string;
  /** The default is once in the cluster. */
  onEachNode?: boolean;
  /** That of its jobs. The default is `system.` and the SID. */
  activity?: string;
  /** Asked before each cycle but an operator's, on any node. A cycle that would have nothing to do makes no job. */
  hasWork?(): Promise<boolean>;
  /** What it returns is the job's output. If it throws, it runs again with back-off. */
  run?(cycle: SystemCycle): Promise<unknown>;
}

/** A service that exists for as long as a feature lists it. Operators can stop and disable it, and nobody can edit it. */
export interface ManagedService {
  sid: string;
  parent: string;
  title: Partial<Texts>;
  description?: Partial<Texts>;
  /** Absent: it runs continuously. */
  every?: string;
  silentAfter?: string;
  killAfter?: string;
  /** When this changes, a continuous one is started anew. */
  revision: string;
  /** One that was given to `offerOwn`, whose `jobsPerThread` says how many of them share a thread. */
  activity: string;
  /** Of one cycle. Its queue, place, retries and timeout are the services' to set. */
  job(): JobWithTerms;
  /** Why this node cannot run it, such as a plugin that has not loaded here. */
  obstacle?(): string | undefined;
}

/** Something that `generalMain` removes once it has outlived its time. */
export interface RetentionStep {
  /** Its count stands under this name in the cycle's output. */
  name: string;
  /** Asked every minute, so it must be cheap. */
  hasExpired(): Promise<boolean>;
  /** Removes one small batch, and answers with its size. It is called until that is 0. */
  removeSome(): Promise<number>;
}
