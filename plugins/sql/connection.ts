import { type Job, PermanentError } from "@millrace/sdk";

export type Caller = Pick<Job, "signal" | "path" | "address">;
export type Row = Record<string, unknown>;

export interface Result {
  rows: Row[];
  /** How many rows it returned or changed. */
  count: number;
}

/** A refusal that no retry can mend is a PermanentError. Closing undoes what has not been committed. */
export interface Connection {
  readonly dialect: "postgres" | "sqlite";
  /** Stands for the nth value, counted from 1. */
  mark(n: number): string;
  run(statement: string, values?: unknown[], mostRows?: number): Promise<Result>;
  /** Begins a transaction that may write. */
  begin(): Promise<unknown>;
  commit(): Promise<unknown>;
  close(): Promise<void>;
}

export const tooManyRows = (most: number): PermanentError =>
  new PermanentError(`the result has more than ${most} rows. Narrow the statement, or raise maxRows.`);

/** One of them would hide the other in a record. */
export function checkColumnNames(names: string[]): void {
  const twice = names.find((name, at) => names.indexOf(name) !== at);
  if (twice !== undefined) throw new PermanentError(`two columns are named "${twice}". Rename one with AS.`);
}
