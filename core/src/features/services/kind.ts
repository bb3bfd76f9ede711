import { join } from "node:path";
import { findProgram } from "@millrace/sdk/program";
import type { DefinitionKind } from "../../kernel/definitions/kind.ts";
import type { Task } from "../../kernel/jobs/tasks.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { quote, Refusal, refuse, unknownName } from "../../kernel/refusal.ts";
import { canonicalZone } from "../../kernel/time-zone.ts";
import type { SystemService } from "./contract.ts";
import { MASTER, ServiceSpec } from "./spec.ts";
import type { Tree } from "./tree.ts";

const MOST_SERVICES = 1000;

/** What a system service's definition says unless an admin has said otherwise. */
export function specOfSystem({ sid, title, description, every, activity, run }: SystemService): Partial<ServiceSpec> {
  return {
    parent: sid === MASTER ? null : MASTER,
    title,
    description,
    ...(run && { activity: activity ?? `system.${sid}` }),
    ...(every && { every }),
  };
}

export function serviceKind(kernel: Kernel, tree: () => Tree): DefinitionKind<ServiceSpec> {
  function checkParent(name: string, parent: string | null): void {
    const above = parent === null ? undefined : tree().find(parent);
    if (parent === name) refuse("parent", "a service cannot be its own parent");
    if (!above) {
      const known = tree().all.map(({ sid }) => sid);
      refuse("parent", unknownName(String(parent), known, "Define it first, or leave it out for MASTER."));
    }
    if (above.version === 0) refuse("parent", `"${parent}" has no definition of its own, so it can have no children`);
    if (!tree().find(name)?.children.length) return;
    for (let each = above.parent; each; each = each.parent)
      if (each.sid === name) refuse("parent", `"${parent}" is below "${name}", which would make a cycle`);
  }

  function checkWork({ activity, launcher, servers, ...spec }: ServiceSpec): void {
    if (activity !== undefined && launcher !== undefined)
      refuse("launcher", "give either an activity or a launcher, not both");
    if (activity !== undefined) {
      if (spec.args) refuse("args", "are for a launcher. An activity takes `input`.");
      kernel.tasks.check({ activity, input: spec.input, context: spec.context });
      return;
    }
    if (launcher === undefined) refuse("activity", "is required, or else a launcher");
    for (const field of ["input", "context"] as const)
      if (spec[field] !== undefined) refuse(field, "is for an activity. A launcher takes `args`.");
    // Another node's folder cannot be seen from here. The program is looked for again at each start.
    const elsewhere = servers && !servers.includes(kernel.identity.name);
    if (elsewhere && !/^\/|(^|\/)\.\.(\/|$)/.test(launcher)) return;
    try {
      findProgram(join(kernel.folder, "services"), launcher);
    } catch (error) {
      refuse("launcher", (error as Error).message);
    }
  }

  return {
    name: "service",
    schema: ServiceSpec,
    builtIn: {},
    needs: (given) => [Object(given).parent].filter((parent) => typeof parent === "string"),
    knows: (name) => tree().find(name) !== undefined,

    prepare(name, spec) {
      const { system, offer } = tree().find(name) ?? {};
      if (name === MASTER && spec.parent === MASTER) spec.parent = null;
      if (system) Object.assign(spec, { ...specOfSystem(system), ...spec });
      else if (offer && spec.activity === undefined && spec.launcher === undefined)
        Object.assign(spec, { ...structuredClone(offer), ...spec });
      if (!system && spec.activity !== undefined) kernel.tasks.prepare(spec as Task);
    },

    check(name, spec) {
      const { system, managed } = tree().find(name) ?? {};
      if (managed) throw notDefinable(name);
      if (spec.timeZone !== undefined) canonicalZone(spec.timeZone);
      if (spec.servers?.length === 0) refuse("servers", "must name a node. Leave it out for any.");
      if (system) return checkSystem(system, spec);
      if (!tree().find(name)?.version && tree().all.filter(({ kind }) => kind === "user").length >= MOST_SERVICES)
        refuse("name", `there may be ${MOST_SERVICES} services. Delete one, or use a rule for periodic work.`);
      checkParent(name, spec.parent);
      checkWork(spec);
    },

    async checkDelete(name) {
      const children = tree().get(name).children;
      if (children.length === 0) return;
      const some = children.slice(0, 5).map(({ sid }) => quote(sid));
      const message = `the service "${name}" still has children, such as ${some.join(", ")}. Delete them, or give them another parent, first.`;
      throw new Refusal("conflict", message);
    },
  };
}

function checkSystem(system: SystemService, spec: ServiceSpec): void {
  const own = specOfSystem(system);
  const fixed = ["parent", "activity", "input", "context", "launcher", "args"] as const;
  for (const field of fixed)
    if (spec[field] !== own[field]) refuse(field, `cannot be changed for ${system.sid}, a system service`);
  for (const field of system.run ? [] : (["window", "servers"] as const))
    if (spec[field]) refuse(field, `${system.sid} has no cycles of its own. Set it on its children.`);
}

export const notDefinable = (sid: string): Refusal =>
  new Refusal("conflict", `the service "${sid}" comes and goes with another definition. Change that one instead.`);
