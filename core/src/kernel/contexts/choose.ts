/** Which context a job gets, and who may put one there. */
import { SYSTEM_CONTEXT } from "../../store/records.ts";
import type { Caller } from "../caller.ts";
import { quote, Refusal } from "../refusal.ts";

/** A job that enqueues another. */
export interface Parent {
  context: string;
  trusted: number;
}

/** Refuses a context that the caller was not granted. `because` says how it came to be asked for. */
export function checkGranted({ role, name, contexts }: Caller, context: string, field: string, because = ""): void {
  if (role === "admin" || contexts.includes(context)) return;
  const granted = contexts.join(", ") || "none; an admin grants them";
  throw Refusal.forbidden({
    field,
    message: `${because}"${name}" was not granted the context ${quote(context)}. Its contexts are: ${granted}.`,
  });
}

/** `usual` is the context of the activity's default queue: the one that needs no grant. */
export function contextForCaller(caller: Caller, named: string | undefined, ofQueue: string, usual: string): string {
  if (named !== undefined) checkGranted(caller, named, "context");
  else if (ofQueue !== usual) checkGranted(caller, ofQueue, "queue", "its jobs run in another context, and ");
  return named ?? ofQueue;
}

export function contextForChild(parent: Parent, named: string | undefined, ofQueue: string): string {
  if (parent.context === SYSTEM_CONTEXT) return named ?? ofQueue;
  if (named === undefined || named === parent.context) return parent.context;
  throw Refusal.forbidden({
    field: "context",
    message: `a child stays in its parent's context, "${parent.context}", and cannot name ${quote(named)}. Leave it out.`,
  });
}
