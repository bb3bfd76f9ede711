import { stringifyJson } from "@millrace/sdk/json";
import { coalesce } from "../../../kernel/coalesce.ts";
import type { Kernel } from "../../../kernel/kernel.ts";
import type { Gate } from "../../../routing/gate.ts";
import type { AccessStore } from "../operations.ts";
import type { AuditRecord } from "./queries.ts";

const LONGEST_VALUE = 64 * 1024;

function bounded(value: unknown): string {
  const json = stringifyJson(value);
  return json.length <= LONGEST_VALUE ? json : JSON.stringify({ truncated: true, start: json.slice(0, LONGEST_VALUE) });
}

/** Writes each entry before its request is answered. One that the database cannot take just then is written when it can. */
export function auditRecorder({ events, log, clock, identity }: Kernel, store: AccessStore): Gate["record"] {
  const unwritten: Omit<AuditRecord, "id">[] = [];
  const write = coalesce(log, "write to the audit", async () => {
    const entries = unwritten.splice(0);
    const results = await Promise.allSettled(entries.map((entry) => store.appendAudit(entry)));
    unwritten.unshift(...entries.filter((_entry, index) => results[index]?.status === "rejected"));
    for (const result of results) if (result.status === "rejected") throw result.reason;
  });
  events.on("poll", write);

  return (who, { action, target, before, after }) => {
    const by = { callerId: who.id, callerName: JSON.stringify(who.name), node: identity.name };
    unwritten.push({
      ...by,
      at: clock.now(),
      action,
      target: JSON.stringify(target),
      before: bounded(before),
      after: bounded(after),
    });
    return write();
  };
}
