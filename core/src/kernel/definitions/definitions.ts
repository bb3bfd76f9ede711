import { parseJson, stringifyJson } from "@millrace/sdk/json";
import type { DefinitionRecord } from "../../store/definitions.ts";
import type { DefinitionSource } from "../../store/records.ts";
import { coalesce } from "../coalesce.ts";
import { fingerprint } from "../fingerprint.ts";
import type { Parts } from "../parts.ts";
import { parseOrRefuse, Refusal } from "../refusal.ts";
import { nameTypedIn, typedInto } from "../secrets/field.ts";
import { noSuchName } from "../usual-refusals.ts";
import { checkDefinitionName, type Definition, type DefinitionKind } from "./kind.ts";

/** The version that a change is based on; "any" only asks that the definition exists, and "none" that it does not. */
export type IfVersion = number | "any" | "none" | undefined;

/** A definition after a change, with the spec that the change replaced in the database. */
export type Changed<Spec> = Definition<Spec> & { before: Spec | null };

/** The definitions of one kind. The database is the truth; this holds the current versions, and keeps them live. */
export class Definitions<Spec = unknown> {
  readonly kind: DefinitionKind<Spec>;
  readonly #parts: Parts;
  /** A deleted one stays, without a spec: a slow read cannot bring it back, and defined again it has its old place. */
  readonly #newest = new Map<string, Definition<Spec | null>>();

  constructor(parts: Parts, kind: DefinitionKind<Spec>) {
    this.#parts = parts;
    this.kind = kind;
    const noticed = new Set<string>();
    let missedSome = false;
    const refresh = coalesce(parts.log, "read a changed definition", async () => {
      if (missedSome) await this.load();
      missedSome = false;
      for (const name of noticed) {
        noticed.delete(name);
        await this.latest(name).catch((error) => {
          noticed.add(name);
          throw error;
        });
      }
    });
    parts.events.on("definition", ({ kind, name }) => {
      if (kind !== this.kind.name) return;
      noticed.add(name);
      void refresh();
    });
    parts.events.on("poll", refresh);
    parts.events.on("connection", ({ up }) => {
      missedSome = true;
      if (up) void refresh();
    });
  }

  async load(): Promise<void> {
    const { store } = this.#parts;
    for (const record of await store.latestDefinitions(this.kind.name)) this.#adopt(record);
    for (const name of Object.keys(this.kind.builtIn)) {
      if (!this.find(name)) await this.write(name, 1, this.builtInSpec(name), "built-in");
    }
  }

  builtInSpec(name: string): Spec | null {
    return Object.hasOwn(this.kind.builtIn, name) ? this.kind.schema.parse(this.kind.builtIn[name]) : null;
  }

  find(name: string): Definition<Spec> | undefined {
    const newest = this.#newest.get(name);
    return newest?.spec === null ? undefined : (newest as Definition<Spec> | undefined);
  }

  get(name: string): Definition<Spec> {
    const found = this.find(name);
    if (found) return found;
    throw noSuchName(this.kind.name, name, this.names());
  }

  /** Deleted ones included. */
  everDefined(name: string): boolean {
    return this.#newest.has(name);
  }

  names(): string[] {
    return this.all().map(({ name }) => name);
  }

  /** The first created first. */
  all(): Definition<Spec>[] {
    return this.placed().map(({ definition }) => definition);
  }

  /** Each with its place in the order of creation, which no later change shifts. */
  placed(): { place: number; definition: Definition<Spec> }[] {
    return [...this.#newest.values()].flatMap((definition, place) =>
      definition.spec === null ? [] : [{ place, definition: definition as Definition<Spec> }],
    );
  }

  /** The spec with its defaults, or a Refusal that says why it cannot work. */
  check(name: string, given: unknown): Spec {
    checkDefinitionName(name);
    const spec = parseOrRefuse(this.kind.schema, given);
    this.kind.prepare?.(name, spec);
    for (const { field, path } of typedInto(spec))
      field.secret = nameTypedIn(this.#parts.secrets.keys.keyring, [this.kind.name, name, ...path], field.value);
    this.kind.check?.(name, spec);
    return spec;
  }

  /** Knows a file's text again. `spec` is that text, checked. */
  textHash(text: unknown, spec: Spec): string {
    const hash = fingerprint(text);
    return typedInto(spec).length === 0 ? hash : this.#parts.secrets.keys.keyring.digest(hash);
  }

  /** With `ifVersion`, refuses if someone else has saved since that version. */
  async save(name: string, given: unknown, ifVersion?: IfVersion): Promise<Changed<Spec>> {
    const spec = this.check(name, given);
    await this.kind.verify?.(name, spec);
    return (await this.#change(name, ifVersion, () => spec)) as Changed<Spec>;
  }

  /** Changes a part of the current spec, whoever else is saving meanwhile. */
  async amend(name: string, part: Partial<Spec>, ifVersion?: IfVersion): Promise<Changed<Spec>> {
    this.get(name);
    return (await this.#change(name, ifVersion, () => ({ ...this.get(name).spec, ...part }))) as Changed<Spec>;
  }

  async delete(name: string, ifVersion?: IfVersion): Promise<Changed<Spec | null>> {
    this.get(name);
    if (this.builtInSpec(name)) {
      throw new Refusal("conflict", `the ${this.kind.name} "${name}" is built in, and cannot be deleted`);
    }
    await this.kind.checkDelete?.(name);
    return this.#change(name, ifVersion, () => null);
  }

  async versions(name: string, limit: number, before?: number): Promise<DefinitionRecord[]> {
    if (!this.everDefined(name)) this.get(name);
    return this.#parts.store.definitionVersions({ kind: this.kind.name, name }, limit, before);
  }

  async restore(name: string, version: number, ifVersion?: IfVersion): Promise<Changed<Spec>> {
    const [record] = await this.versions(name, 1, version + 1);
    if (record?.version !== version || record.spec === null) {
      throw new Refusal(
        "not-found",
        `the ${this.kind.name} "${name}" has no version ${version} with a spec to restore`,
      );
    }
    return this.save(name, parseJson(record.spec), ifVersion);
  }

  /** Reads the newest version from the database, and makes it live. */
  async latest(name: string): Promise<DefinitionRecord | undefined> {
    const [record] = await this.#parts.store.definitionVersions({ kind: this.kind.name, name }, 1);
    if (record) this.#adopt(record);
    return record;
  }

  /** False if that version exists already. Either way, the newest is live afterwards. */
  async write(
    name: string,
    version: number,
    spec: Spec | null,
    source: DefinitionSource,
    textHash?: string,
  ): Promise<boolean> {
    await this.#storeTypedIn(spec);
    const text = spec === null ? null : stringifyJson(spec);
    const saved = await this.#parts.store.saveDefinition({
      kind: this.kind.name,
      name,
      version,
      spec: text,
      source,
      textHash,
    });
    await this.latest(name);
    return saved;
  }

  specOf(record: DefinitionRecord | undefined): Spec | null {
    return record?.spec ? this.kind.schema.parse(parseJson(record.spec)) : null;
  }

  async #change(name: string, ifVersion: IfVersion, next: () => Spec | null): Promise<Changed<Spec | null>> {
    for (;;) {
      const latest = await this.latest(name);
      const version = latest?.version ?? 0;
      if (ifVersion === "none" || ifVersion === 0) {
        if (latest?.spec)
          throw new Refusal("stale", `the ${this.kind.name} "${name}" exists already. Choose another name.`);
      } else if (ifVersion !== undefined && (!latest?.spec || (ifVersion !== "any" && ifVersion !== version))) {
        const now = latest?.spec ? `is at version ${version}, not ${ifVersion}` : "does not exist";
        throw new Refusal("stale", `the ${this.kind.name} "${name}" ${now}. Read it again, and redo the change.`);
      }
      const spec = next();
      const before = this.specOf(latest);
      if (fingerprint(spec) === fingerprint(before)) {
        // Its secret may have been changed or deleted since.
        await this.#storeTypedIn(spec);
        return { name, version, spec, before };
      }
      if (await this.write(name, version + 1, spec, "api")) return { name, version: version + 1, spec, before };
    }
  }

  async #storeTypedIn(spec: Spec | null): Promise<void> {
    await Promise.all(
      typedInto(spec).map(({ field }) => this.#parts.secrets.save(field.secret, { value: field.value })),
    );
  }

  #adopt(record: DefinitionRecord): void {
    const { name, version } = record;
    if (version <= (this.#newest.get(name)?.version ?? 0)) return;
    this.#newest.set(name, { name, version, spec: this.specOf(record) });
    this.#parts.events.emit("definition-live", { kind: this.kind.name, name });
  }
}
