import type { z } from "zod";
import { quote, refuse } from "../refusal.ts";

/** A kind of definition: its schema and its own rules. Versions, restore, files and live reload are shared. */
export interface DefinitionKind<Spec = unknown> {
  /** As in a file's `kind`. */
  name: string;
  schema: z.ZodType<Spec>;
  /** Those that always exist, with their first specs. */
  builtIn: Record<string, unknown>;
  /** The others of its kind that a spec names, which are applied first. The spec has not been checked. */
  needs?(given: unknown): string[];
  /** Changes a spec that is about to be saved, before its secrets are taken out. */
  prepare?(name: string, spec: Spec): void;
  /** Throws a Refusal for a spec that fits the schema and still cannot work. */
  check?(name: string, spec: Spec): void;
  /** The same, for what has to wait: for a library to load, or for the database. */
  verify?(name: string, spec: Spec): Promise<void>;
  /** What a spec that can be saved may yet have wrong, each in a sentence or two. */
  warnings?(spec: Spec): string[] | Promise<string[]>;
  /** Whether something goes by this name that is not a saved definition. */
  knows?(name: string): boolean;
  checkDelete?(name: string): Promise<void>;
}

export interface Definition<Spec = unknown> {
  name: string;
  version: number;
  spec: Spec;
}

export const DEFINITION_NAME = /^[a-zA-Z0-9][\w.-]{0,127}$/;

export function checkDefinitionName(name: string): void {
  if (DEFINITION_NAME.test(name)) return;
  refuse("name", `${quote(name)} must be 1 to 128 letters, digits, ".", "-" and "_", and start with a letter or digit`);
}
