import type { ActivityView } from "@millrace/sdk/api";
import { marksSecrets } from "@millrace/sdk/executor/secret-schema";
import { stringifyJson } from "@millrace/sdk/json";
import type { Path } from "../../expressions/template.ts";
import type {
  ActivityManifest,
  ChannelManifest,
  FormatManifest,
  Manifest,
  OfferedService,
  WayManifest,
} from "../../runner/messages.ts";
import { coalesce } from "../coalesce.ts";
import type { Parts } from "../parts.ts";
import { Refusal, refuse, unknownName } from "../refusal.ts";
import { compileInputCheck, type InputCheck, NOT_A_FIELD } from "./input-check.ts";

const WHERE_TO_LOOK = "GET /api/v1/plugins lists what is offered, and the plugins that did not load.";

/** What the plugins of all nodes offer, as published in the database. With it, any node can check any enqueue. */
export class Catalogue {
  readonly #parts: Parts;
  #activities = new Map<string, ActivityManifest & { check?: InputCheck }>();
  #withSecrets = new Map<string, ActivityManifest>();
  #extensions = new Set<string>();
  readonly #optionChecks = new WeakMap<WayManifest, InputCheck>();
  plugins: ReadonlySet<string> = new Set();
  /** The JSON Schemas of the plugins that take a configuration. */
  configs: ReadonlyMap<string, Record<string, unknown>> = new Map();
  formats: ReadonlyMap<string, FormatManifest> = new Map();
  channels: ReadonlyMap<string, ChannelManifest> = new Map();
  services: ReadonlyMap<string, OfferedService> = new Map();

  constructor(parts: Parts) {
    this.#parts = parts;
    let outdated = false;
    const refresh = coalesce(parts.log, "read the catalogue", async () => {
      if (!outdated) return;
      outdated = false;
      await this.load().catch((error) => {
        outdated = true;
        throw error;
      });
    });
    for (const type of ["catalogue", "connection"] as const) {
      parts.events.on(type, () => {
        outdated = true;
        void refresh();
      });
    }
    parts.events.on("poll", refresh);
  }

  async load(): Promise<void> {
    const manifests = (await this.#parts.store.listCatalogue()).map(({ manifest }) => JSON.parse(manifest) as Manifest);
    this.#activities = new Map(manifests.flatMap(({ activities }) => Object.entries(activities)));
    this.#withSecrets = new Map([...this.#activities].filter(([, { input = {} }]) => marksSecrets(input)));
    this.#extensions = new Set(manifests.flatMap(({ extensions }) => Object.keys(extensions)));
    this.formats = new Map(manifests.flatMap(({ formats = {} }) => Object.entries(formats)));
    this.channels = new Map(manifests.flatMap(({ channels = {} }) => Object.entries(channels)));
    this.services = new Map(manifests.flatMap(({ services = {} }) => Object.entries(services)));
    this.configs = new Map(manifests.flatMap(({ name, config }) => (config ? [[name, config]] : [])));
    this.plugins = new Set(manifests.map(({ name }) => name));
  }

  views(): ActivityView[] {
    return [...this.#activities].map(([name, { description, input, privileged }]) => ({
      name,
      description,
      input,
      privileged,
    }));
  }

  has(activity: string): boolean {
    return this.#activities.has(activity);
  }

  hasAll(activities: string[], extensions: string[]): boolean {
    return (
      activities.every((name) => this.#activities.has(name)) && extensions.every((name) => this.#extensions.has(name))
    );
  }

  checkActivity(name: string): ActivityManifest & { check?: InputCheck } {
    const activity = this.#activities.get(name);
    if (activity) return activity;
    throw Refusal.invalid({ field: "activity", message: unknownName(name, this.#activities.keys(), WHERE_TO_LOOK) });
  }

  checkPlugin(name: string, field: string): void {
    if (!this.plugins.has(name))
      throw Refusal.invalid({ field, message: unknownName(name, this.plugins, WHERE_TO_LOOK) });
  }

  /** The activity's input schema, if that marks a field secret. */
  schemaWithSecrets(activity: string): Record<string, unknown> | undefined {
    return this.#withSecrets.get(activity)?.input;
  }

  checkExtensions(names: string[]): void {
    for (const [index, name] of names.entries())
      if (!this.#extensions.has(name))
        refuse(`extensions.${index}`, unknownName(name, this.#extensions, WHERE_TO_LOOK));
  }

  /**
   * The input as JSON, once it has passed the activity's schema. None at all is `{}` where an object is wanted. What
   * stands at the `open` paths is not known yet, and passes.
   */
  checkedInput(name: string, given: unknown, open: Path[] = []): string {
    const activity = this.checkActivity(name);
    const input = given === undefined ? (activity.input?.type === "object" ? {} : null) : given;
    const json = stringifyJson(input);
    if (activity.input) {
      activity.check ??= this.#compile(name, activity.input);
      activity.check(input, json, open);
    }
    return json;
  }

  /** Checks the options of one way of the format or channel `name`. The Refusal names an option, with nothing before it. */
  checkOptions(name: string, way: WayManifest, options: object): void {
    const schema = way.options ?? { additionalProperties: false, type: "object" };
    const check = this.#optionChecks.get(way) ?? this.#compile(name, schema);
    this.#optionChecks.set(way, check);
    try {
      check(options, stringifyJson(options));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const known = Object.keys(Object(schema.properties));
      const faults = error.faults.map(({ field: whole, message }) => {
        const field = whole.replace(/^input\.?/, "");
        if (message !== NOT_A_FIELD) return { field, message };
        if (field.includes(".")) return { field, message: `is not an option of ${name}` };
        const listed = `The options of ${name} are: ${known.join(", ") || "none"}.`;
        return { field, message: `the option ${unknownName(field, known, listed)}` };
      });
      throw Refusal.invalid(...faults);
    }
  }

  #compile(activity: string, schema: Record<string, unknown>): InputCheck {
    try {
      return compileInputCheck(schema);
    } catch (err) {
      this.#parts.log.error(
        { err, activity },
        "an activity's JSON Schema cannot be compiled, so its input is checked only when it runs",
      );
      return () => {};
    }
  }
}
