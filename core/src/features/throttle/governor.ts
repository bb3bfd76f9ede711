import { stateOfNode } from "../../kernel/cluster/nodes.ts";
import { coalesce } from "../../kernel/coalesce.ts";
import { CORES } from "../../kernel/cores.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { type Alerts, linkTo } from "../alerts/index.ts";
import { averageLoad, type Load, nextPressure, type Pressure, type Sample, trimmed } from "./load.ts";
import { isConfigured, type SavedSettings } from "./settings.ts";

/** Measures this node's load, and sets its pace by that and by the settings. */
export class Governor {
  readonly #kernel: Kernel;
  readonly #settings: SavedSettings;
  readonly #tell: () => Promise<void>;
  #samples: Sample[] = [];
  #pressure: Pressure = { high: false };

  constructor(kernel: Kernel, settings: SavedSettings, alerts: Alerts) {
    this.#kernel = kernel;
    this.#settings = settings;
    const { identity, membership, pacing, log } = kernel;
    const alert = { kind: "throttled", key: identity.name } as const;
    let alerted: boolean | undefined;
    this.#tell = coalesce(log, "tell of the throttle", async () => {
      const others = this.active && identity.shared ? await membership.nodes() : [];
      pacing.takesWorkLast = others.some(
        (node) => node.name !== identity.name && stateOfNode(node) === "up" && !node.throttled,
      );
      const due = this.active && settings.current.mailOnThrottle;
      if (due === alerted) return;
      const message = this.#pressure.high
        ? `Its CPU use is ${this.load.percent.toFixed(0)}%.`
        : "High load is simulated.";
      await (due
        ? alerts.raise({ ...alert, subject: identity.name, message, link: linkTo("start") })
        : alerts.resolve(alert));
      alerted = due;
    });
  }

  get active(): boolean {
    return this.#kernel.pacing.pace !== null;
  }

  get load(): Load {
    return averageLoad(this.#samples, this.#settings.current.duration, CORES);
  }

  measure(): void {
    const sample = { at: performance.now(), cpu: this.#kernel.cpuTime() };
    this.#samples = trimmed([...this.#samples, sample], this.#settings.current.duration);
    void this.decide();
  }

  /** The pace is set at once; the promise is for the alert. */
  decide(): Promise<void> {
    const { log, pacing } = this.#kernel;
    const { given, current } = this.#settings;
    const { load, active: before } = this;
    this.#pressure = isConfigured(given)
      ? nextPressure(this.#pressure, load, performance.now(), current)
      : { high: false };
    const active = current.simulate || this.#pressure.high;
    pacing.set(
      active ? { byDefault: current.onByDefault, phase: current.minDelay, record: current.minMappingDelay } : null,
    );

    const facts = { load: Number(load.percent.toFixed(1)), limit: current.limit, simulate: current.simulate };
    if (active !== before) log[active ? "warn" : "info"](facts, `the throttle is ${active ? "on" : "off"}`);
    else if (current.debug) log.info(facts, `the throttle stays ${active ? "on" : "off"}`);
    return this.#tell();
  }
}
