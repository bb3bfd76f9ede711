/** What each kind of database gives to a dump and to a restore. Neither names a table of its own accord. */
import type { Database, Drizzle } from "../database.ts";
import type { Heading, Value } from "./format.ts";

/** The database as it was at one moment, on a connection that only reads. */
export interface Snapshot {
  migration: number;
  lastId: number;
  tables: Heading[];
  open(table: Heading): Promise<TableReader>;
  close(): Promise<void>;
}

/** Two positions in one table's rows, so that their sizes are known before they are fetched. */
export interface TableReader {
  /** Of the next rows, in bytes; none at the table's end. */
  sizes(most: number): Promise<number[]>;
  rows(count: number): Promise<Value[][]>;
}

/** Takes the rows of a table that are kept outside the database. */
export interface TableWriter {
  add(rows: Value[][]): Promise<void>;
  sync(): Promise<void>;
  undo(): Promise<void>;
}

export interface Target {
  database: Database;
  /** By table. */
  outside?: Map<string, TableWriter>;
  /** Those that hold data, the first created first, so that a table comes after those that it refers to. */
  tables(db: Drizzle): Promise<Heading[]>;
  /** Readies a transaction for a long load, and refuses if a node uses the database. */
  takeOver(db: Drizzle, tables: Heading[]): Promise<void>;
  /** Moves every counter past the ids that have been used. */
  advanceCounters(db: Drizzle, lastId: number): Promise<void>;
  close(): Promise<void>;
}

export interface Transfer {
  openSnapshot(database: string): Promise<Snapshot>;
  openTarget(database: string): Promise<Target>;
}

export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** From rows of a table's name and a column's. */
export function headingsOf(rows: unknown[][]): Heading[] {
  const tables = new Map<string, string[]>();
  for (const [table, column] of rows as [string, string][]) tables.set(table, [...(tables.get(table) ?? []), column]);
  return [...tables].map(([table, columns]) => ({ table, columns }));
}
