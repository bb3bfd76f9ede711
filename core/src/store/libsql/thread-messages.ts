import type { Notice } from "../records.ts";

/** Call 0 is the opening of the database. */
export type ThreadCall = [id: number, name: string, args: unknown[]];

export type ThreadReply =
  | [id: number, "result", unknown]
  | [id: number, "error" | "unavailable" | "full", message: string, stack: string | undefined]
  | [id: null, "notices", Notice[]];
