import type { SQL, SQLWrapper } from "drizzle-orm";
import { BaseSQLiteDatabase, type SQLiteAsyncDialect } from "drizzle-orm/sqlite-core";
import { SQLiteRemoteSession } from "drizzle-orm/sqlite-proxy";
import type { Lane, Notice } from "./records.ts";

/** What a kind of database must give to the queries, which are otherwise written once. */
export interface Database extends Partial<Shrinking> {
  read<Result>(work: (session: Session) => Promise<Result>): Promise<Result>;
  /** Commits and syncs if `work` resolves. It may run `work` again if another node's transaction got in its way. */
  transaction<Result>(work: (session: Session) => Promise<Result>): Promise<Result>;
  /** Where the database can tell. Nothing means that there is plenty. */
  space?(): Promise<Space | undefined>;
  close(): Promise<void>;
}

/** Of a database that keeps the room of what was removed, until it is told to give that back. */
export interface Shrinking {
  canShrink(): Promise<boolean>;
  /** Gives some back, and answers with the bytes. */
  shrink(): Promise<number>;
}

/** In bytes. The reserve is the part of what is usable that new jobs may not have. */
export interface Space {
  usable: number;
  reserve: number;
}

export type Drizzle = BaseSQLiteDatabase<"async", { changed: number }>;

export interface Session {
  db: Drizzle;
  dialect: Dialect;
  /** The database's clock when the session began. */
  now: number;
  /** The same clock as it is now, for what may have waited for a lock. */
  clock(): number;
}

export type Columns = Record<string, "integer" | "text">;
export type Cell = string | number | null;

/** An idempotency key as it is stored, with the number of the call that brought it. */
export type NewKey = [call: number, activity: string, name: string, inputHash: string, jobId: number];

export const LANE_COLUMNS = {
  stage: "text",
  queue: "text",
  activity: "text",
  context: "text",
  priority: "integer",
  place: "text",
} as const;
export const laneCells = ({ stage, queue, activity, context, priority, place }: Lane): Cell[] => [
  stage,
  queue,
  activity,
  context,
  priority,
  place,
];

export interface LaneScan {
  lanes: Lane[];
  order: "asc" | "desc";
  limit: number;
  /** Only ids past this one, in the scan's direction. */
  past?: number;
  /** A further condition on the columns of `jobs`. */
  where?: SQL;
  /** Lock the rows, and pass over those that another transaction has locked. */
  skipLocked?: boolean;
}

/** Where the ready jobs of lanes begin, as far as this node knows. */
export interface LaneHeads {
  /** For a claim. `end` takes the last id that it got, or 0 if it may have missed some. */
  begin(lanes: Lane[]): { past: number; end(last: number): void };
  /** Jobs from this id on have become ready. */
  readied(queue: string, oldest: number): void;
  forget(): void;
}

export type LockScope = "migration" | "queue" | "lock-key" | "name" | "feature";

/** The table `text_index`: texts under numbers, found by any three or more characters in any case. No dump has it. */
export interface TextIndex {
  /** The column of the numbers. That of the texts is `body`. */
  key: SQL;
  insert(texts: [key: number, body: string][]): SQL;
  holds(text: string): SQL;
}

/** Where the databases really differ. */
export interface Dialect {
  /** For migrations: a key that the database numbers, one that we do, indexed text, bytes, and what comes first and last. */
  ddl: {
    identity: string;
    ownId: string;
    key: string;
    bytes: string;
    prelude: string[];
    routines: string[];
    textIndex: string[];
  };
  textIndex: TextIndex;
  /** Where it pays not to read a lane from its start. */
  heads?: LaneHeads;
  /** The shard of `job_counts` that this node adds to. */
  shard: number;
  /** Ends a select whose rows must stay as they are until the commit. */
  forUpdate: SQL;
  /** The same, passing over the rows that another transaction has locked. */
  skipLocked: SQL;
  /** Many rows as one parameter: a table named `given`, for a `from` clause. */
  given(columns: Columns, rows: Cell[][]): SQL;
  /** `column` is among the ids that are listed or selected. */
  among(column: SQLWrapper, ids: number[] | SQL): SQL;
  /** Several values as the text of one JSON array, which is quicker to fetch than as many columns. */
  pack(values: SQL): SQL;
  /** The same for all the rows of a select, as the text of one array of arrays. It may be null if there are none. */
  packAll(values: SQL): SQL;
  /** Bytes as hexadecimal text and back, for `pack` and `given`. */
  toHex(bytes: SQL): SQL;
  fromHex(text: SQL): SQL;
  /** Selects the first ids of all the lanes together, reading no more than `limit` entries of each. */
  scan(scan: LaneScan): SQL;
  /**
   * Applies `set` to the selected jobs and raises their fences. Answers with a list for each column: the ids, the new
   * fences, and then `columns`, which `set` must leave alone.
   */
  claimRows(db: Drizzle, ids: SQL, set: SQL, columns: string[]): Promise<unknown[][]>;
  /** Fresh numbers in rising order, never used again. */
  reserveIds(db: Drizzle, count: number): Promise<number[]>;
  /** Adds all, and answers with null; or none, and answers with those that an open transaction has taken. */
  addKeys(db: Drizzle, keys: NewKey[], now: number): Promise<NewKey[] | null>;
  /** Keeps every other transaction that names one of these waiting until this one ends. */
  exclude(db: Drizzle, scope: LockScope, names: string[]): Promise<void>;
  /** Tells the other nodes, if and when the transaction commits. */
  broadcast(db: Drizzle, notices: Notice[]): Promise<void>;
}

export type Execute = (sql: string, params: unknown[]) => Promise<{ rows: unknown[][]; changed: number }>;

/**
 * drizzle's SQLite builder over any connection. The SQL that it writes for our queries is valid PostgreSQL too, which
 * lets one schema and one set of typed queries serve both databases.
 */
export function drizzleOver(execute: Execute, syntax: SQLiteAsyncDialect): Drizzle {
  const session = new SQLiteRemoteSession((sql, params) => execute(sql, params), syntax, undefined);
  return new BaseSQLiteDatabase("async", syntax, session, undefined) as unknown as Drizzle;
}
