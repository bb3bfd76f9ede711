import { type MarkedField, markedFields } from "@millrace/sdk/executor/marked-fields";
import { stringifyJson } from "@millrace/sdk/json";
import type { Manifest } from "../../runner/messages.ts";
import { Refusal, unknownName } from "../refusal.ts";
import { compileInputCheck, type InputCheck, NOT_A_FIELD } from "./input-check.ts";

type Schema = Record<string, unknown>;
export type Config = Record<string, unknown>;

const checks = new WeakMap<Schema, InputCheck>();

/** Checks a plugin's configuration against its JSON Schema. The Refusal names a field below `config`. */
export function checkConfig(schema: Schema, config: Config): void {
  const check = checks.get(schema) ?? compileInputCheck(schema);
  checks.set(schema, check);
  try {
    check(config, stringifyJson(config));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw Refusal.invalid(
      ...error.faults.map(({ field, message }) => ({
        field: field.replace(/^input/, "config"),
        message: message === NOT_A_FIELD ? "is not a field of the plugin's configuration" : message,
      })),
    );
  }
}

/** Why the plugin cannot run with this configuration, if it cannot. */
export function configFault({ name, config: schema }: Manifest, config: Config = {}): string | undefined {
  try {
    if (schema) checkConfig(schema, config);
    return undefined;
  } catch (error) {
    return `${(error as Error).message}. Configure it under Admin on the web page, in a definition of the kind plugin, or with \`millrace plugins config ${name}\`.`;
  }
}

/** A schema may pass over a misspelt field, which would then do nothing, and might keep a password in the open. */
export function refuseUnknownFields({ properties, additionalProperties }: Schema, config: Config): void {
  if (!properties || additionalProperties) return;
  const known = Object.keys(properties);
  const stray = Object.keys(config).find((field) => !known.includes(field));
  if (stray === undefined) return;
  const message = `the field ${unknownName(stray, known, `The fields are: ${known.join(", ") || "none"}.`)}`;
  throw Refusal.invalid({ field: `config.${stray.slice(0, 100)}`, message });
}

export const secretFieldsOf = (schema: Schema | undefined, config: Config | undefined): MarkedField[] =>
  schema ? markedFields(schema, { input: config }) : [];
