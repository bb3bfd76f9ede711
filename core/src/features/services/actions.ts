import type { ServiceAction } from "@millrace/sdk/api";
import type { Definitions } from "../../kernel/definitions/definitions.ts";
import { Refusal } from "../../kernel/refusal.ts";
import type { ServiceStore } from "./operations.ts";
import type { ServiceSpec } from "./spec.ts";
import type { Supervisor } from "./supervisor.ts";
import { isGroup, type Service, type Standing, type Tree } from "./tree.ts";

export interface ServiceParts {
  store: ServiceStore;
  definitions: Definitions<ServiceSpec>;
  supervisor: Supervisor;
  tree(): Tree;
}

async function run(
  { store, supervisor }: ServiceParts,
  service: Service,
  standings: Map<string, Standing>,
): Promise<void> {
  const { sid, spec, parent } = service;
  const { wish } = standings.get(sid) as Standing;
  const above = parent && standings.get(parent.sid)?.by;
  if (wish === "disable") throw new Refusal("conflict", `the service "${sid}" is disabled. Enable it first.`);
  if (above) {
    const [state, mend] = standings.get(above)?.wish === "disable" ? ["disabled", "Enable"] : ["stopped", "Resume"];
    throw new Refusal("conflict", `the service "${sid}" is below "${above}", which is ${state}. ${mend} that first.`);
  }
  if (wish === "stop") await store.switchService(sid, { stopped: false });
  if (isGroup(service)) return;
  // A service that was saved a moment ago may have no seat yet, and one that was stopped is about to start.
  await supervisor.look();
  await supervisor.started();
  await store.forceCycle(sid, spec.every === undefined || wish === "stop");
}

async function setEnabled(
  { store, definitions }: ServiceParts,
  { sid, kind, spec }: Service,
  enabled: boolean,
): Promise<void> {
  if (kind === "offered" && enabled) await definitions.save(sid, { ...spec, enabled });
  else if (kind === "system" || kind === "user") await definitions.amend(sid, { enabled });
  await store.switchService(sid, { disabled: kind === "managed" && !enabled, ...(enabled && { stopped: false }) });
}

/** Does what an operator asks, and answers with what was and what is, for the audit. */
export async function act(
  parts: ServiceParts,
  sid: string,
  action: ServiceAction,
): Promise<{ before: unknown; after: unknown }> {
  const { store, supervisor, tree } = parts;
  const { switches } = await store.readServices();
  const service = tree().get(sid);
  const standings = tree().standings(switches);
  const enabled = standings.get(sid)?.wish !== "disable";
  const stopped = switches.some((each) => each.sid === sid && each.stoppedAt !== null);

  const switching = action === "enable" || action === "disable";
  if (action === "run") await run(parts, service, standings);
  else if (!switching) await store.switchService(sid, { stopped: action === "stop" });
  else if (enabled !== (action === "enable")) await setEnabled(parts, service, !enabled);
  await supervisor.look();
  return switching
    ? { before: { enabled }, after: { enabled: action === "enable" } }
    : { before: { stopped }, after: { stopped: action === "stop" } };
}
