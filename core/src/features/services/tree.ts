import type { ServiceStatus } from "@millrace/sdk/api";
import type { Definition } from "../../kernel/definitions/kind.ts";
import { fingerprint } from "../../kernel/fingerprint.ts";
import { noSuchName } from "../../kernel/usual-refusals.ts";
import type { OfferedService } from "../../runner/messages.ts";
import type { ManagedService, SystemService } from "./contract.ts";
import type { Switch } from "./schema.ts";
import { MASTER, type ServiceSpec } from "./spec.ts";
import type { Wish } from "./state.ts";
import { Window } from "./window.ts";

export interface Service {
  sid: string;
  kind: ServiceStatus["kind"];
  /** That of its definition; 0 if it has none. */
  version: number;
  spec: ServiceSpec;
  /** Changes with what it runs. */
  revision: string;
  window?: Window;
  parent?: Service;
  children: Service[];
  system?: SystemService;
  managed?: ManagedService;
  offer?: OfferedService;
}

export interface Sources {
  defined: Definition<ServiceSpec>[];
  system: ReadonlyMap<string, SystemService>;
  managed: ManagedService[];
  offers: ReadonlyMap<string, OfferedService>;
  /** For the windows that name none. */
  timeZone: string;
}

/** `by` is the service whose switch decides it. */
export interface Standing {
  wish: Wish;
  by: string | null;
}

/** It only has children, and no cycles of its own. */
export const isGroup = ({ system }: Service): boolean => system !== undefined && !system.run;

const USUAL = { parent: MASTER, killAfter: "1m", enabled: true };

/** A new tree is made for each change, and most of its specs are those of the last. */
const derived = new WeakMap<ServiceSpec, Pick<Service, "revision" | "window"> & { timeZone: string }>();

/** All services, wherever they come from. */
export class Tree {
  /** Parents come before their children. */
  readonly all: Service[];
  readonly #timeZone: string;
  readonly #bySid = new Map<string, Service>();

  constructor({ defined, system, managed, offers, timeZone }: Sources) {
    this.#timeZone = timeZone;
    for (const { name, version, spec } of defined) {
      const sources = { system: system.get(name), offer: offers.get(name) };
      this.#add({ sid: name, kind: sources.system ? "system" : "user", version, spec, ...sources });
    }
    for (const [sid, offer] of offers)
      this.#add({ sid, kind: "offered", version: 0, spec: { ...USUAL, ...offer, enabled: false }, offer });
    for (const each of managed) {
      const { sid, parent, title, description, activity, every, silentAfter, killAfter = USUAL.killAfter } = each;
      const spec = { ...USUAL, parent, title, description, activity, every, silentAfter, killAfter };
      this.#add({ sid, kind: "managed", version: 0, spec, managed: each });
    }
    this.all = this.#link();
  }

  find(sid: string): Service | undefined {
    return this.#bySid.get(sid);
  }

  get(sid: string): Service {
    const service = this.find(sid);
    if (service) return service;
    throw noSuchName("service", sid, this.#bySid.keys());
  }

  /** In the order in which they were made. */
  oldestFirst(): Service[] {
    return [...this.#bySid.values()];
  }

  /** A service's own switches stay as they are while one above it is off, so each goes back to its own state. */
  standings(switches: Switch[]): Map<string, Standing> {
    const own = new Map(switches.map((each) => [each.sid, each]));
    const standings = new Map<string, Standing>();
    for (const { sid, spec, parent } of this.all) {
      const above = (parent && standings.get(parent.sid)?.by) ?? null;
      if (!spec.enabled || own.get(sid)?.disabled) standings.set(sid, { wish: "disable", by: sid });
      else if (own.get(sid)?.stoppedAt) standings.set(sid, { wish: "stop", by: sid });
      else standings.set(sid, { wish: above === null ? "run" : "stop", by: above });
    }
    return standings;
  }

  #add(service: Omit<Service, "children" | "revision">): void {
    if (this.#bySid.has(service.sid)) return;
    const { spec, managed } = service;
    const { activity, input, context, launcher, args, every, window, timeZone = this.#timeZone } = spec;
    let known = derived.get(spec);
    if (known?.timeZone !== timeZone) {
      const revision = fingerprint([activity, input, context, launcher, args, every === undefined, managed?.revision]);
      known = { timeZone, revision, window: window && new Window(window, timeZone) };
      derived.set(spec, known);
    }
    this.#bySid.set(service.sid, { ...service, children: [], revision: known.revision, window: known.window });
  }

  /** Two nodes' changes, each sound by itself, can leave an orphan or a ring. Those hang from MASTER. */
  #link(): Service[] {
    const master = this.get(MASTER);
    const others = this.oldestFirst().filter((service) => service !== master);
    const named = new Map<string | null, Service[]>();
    for (const service of others) named.set(service.spec.parent, []);
    for (const service of others) named.get(service.spec.parent)?.push(service);

    const all = [master];
    const adopt = (parent: Service, child: Service): void => {
      if (child.parent) return;
      child.parent = parent;
      parent.children.push(child);
      all.push(child);
    };
    let next = 0;
    for (const stray of [undefined, ...others]) {
      if (stray) adopt(master, stray);
      for (; next < all.length; next++) {
        const parent = all[next] as Service;
        for (const child of named.get(parent.sid) ?? []) adopt(parent, child);
      }
    }
    return all;
  }
}
