import type { Notice } from "../records.ts";
import type { Packed } from "./columns.ts";

/** Call 0 is the opening of the database. `first` comes before the other arguments. */
export type ThreadCall = [id: number, name: string, args: unknown[], first?: Packed];

export type ThreadReply =
  | [id: number, "result", unknown]
  | [id: number, "packed", Packed]
  | [id: number, "error" | "unavailable" | "full", message: string, stack: string | undefined]
  | [id: null, "notices", Notice[]];
