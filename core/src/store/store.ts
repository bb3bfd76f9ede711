import type { Shrinking } from "./database.ts";
import type { Hooks } from "./jobs/watch.ts";
import type { MergedWrites, Reads, Writes } from "./operations.ts";
import type { Notice } from "./records.ts";

export type Calls<Table> = {
  [Name in keyof Table]: Table[Name] extends (session: never, ...args: infer Args) => infer Result
    ? (...args: Args) => Result
    : never;
};

export type MergedCalls<Table> = {
  [Name in keyof Table]: Table[Name] extends (write: never, calls: (infer Arg)[]) => Promise<(infer Result)[]>
    ? (arg: Arg) => Promise<Result>
    : never;
};

/** Each function of `operations.ts`, less its first parameter. A write resolves once it is synced to disk. */
export type Store = Calls<Reads> & Calls<Writes> & MergedCalls<MergedWrites> & Shrinking;

type Queries = Record<string, (...args: never[]) => Promise<unknown>>;
export type Weights = Record<string, (first: never) => number>;

/** More queries for the store to run, by names that no other has. Each takes a Session or a Write first. */
export interface Operations extends Partial<Hooks> {
  reads: Queries;
  writes: Queries;
  /** Each takes all the calls of one commit at once, and answers each. */
  mergedWrites?: Queries;
  /** The writes that bring new work, and are refused on a disk that is nearly full: how many bytes a call adds. */
  weights?: Weights;
}

export interface OpenStore {
  store: Store;
  /** Whether other nodes can use the same database. */
  shared: boolean;
  close(): Promise<void>;
}

/** Gets a commit's notices before the writes in it resolve. */
export type NoticeListener = (notices: Notice[]) => void;

export type Invoke = (name: string, args: unknown[]) => Promise<unknown>;

/** Gives calls by name the contract's types, without loading the queries into the calling thread. */
export function storeOver(invoke: Invoke): Store {
  return new Proxy({} as Store, {
    // Without a `then`, the store can be the value of a promise.
    get: (_store, name: string) => (name === "then" ? undefined : (...args: unknown[]) => invoke(name, args)),
  });
}
