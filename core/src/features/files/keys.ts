import { createHash } from "node:crypto";
import type { Groups } from "@millrace/sdk/folder";

/** The name under which the sets' jobs are watched and reserved. */
export const FILES = "files";

export const FINISH = "system.files";

/** In place of a node's name, where all nodes see the folder. */
export const ANY_NODE = "";

/** Paths and groups can be longer than an index takes. */
export const keyOf = (text: string): string =>
  createHash("sha256").update(JSON.stringify(text)).digest("base64url").slice(0, 22);

export const groupKeyOf = (groups: Groups): string => keyOf(JSON.stringify(Object.entries(groups).sort()));
