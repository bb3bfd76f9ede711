import type { Trace } from "@millrace/sdk";
import type { Role } from "@millrace/sdk/api";
import { pluginOf } from "./plugins/names.ts";

/** Who asks for something. */
export interface Caller {
  /** `token:…` or `user:…`; null for the node's own admin token. It owns the caller's jobs and idempotency keys. */
  id: string | null;
  name: string;
  role: Role;
  /** What a trigger may start: names of activities, `plugin.*`, `flow:name` or `profile:name`. */
  activities: string[];
  /** Those that it may name. An admin may name any. */
  contexts: string[];
  /** It came by a session: a person is at work, and not a program. */
  signedIn?: true;
  /** That of its request, which the jobs that it starts become part of. */
  trace?: Trace;
}

export const ADMIN_TOKEN: Caller = { id: null, name: "admin-token", role: "admin", activities: [], contexts: [] };

export const FLOW_GRANT = "flow:";
export const PROFILE_GRANT = "profile:";

export function mayStart({ role, activities }: Caller, activity: string): boolean {
  if (role !== "trigger") return role !== "viewer";
  return activities.includes(activity) || activities.includes(`${pluginOf(activity)}.*`);
}

/** Whether it may see users' data in the jobs that it can see at all. */
export const seesData = ({ role }: Caller): boolean => role !== "viewer";

/** The owner whose jobs alone it can see, if it is so limited. */
export const confinedTo = ({ role, id }: Caller): string | undefined =>
  role === "trigger" ? (id as string) : undefined;
