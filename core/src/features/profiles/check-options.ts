/** What the options of a profile's formats and channels must meet besides their JSON Schemas. */
import { SECRET_KEYWORD, template } from "@millrace/sdk";
import { markedFields } from "@millrace/sdk/executor/marked-fields";
import { faultOfKey } from "@millrace/sdk/webhooks";
import { z } from "zod";
import { fingerprint } from "../../kernel/fingerprint.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { Refusal } from "../../kernel/refusal.ts";
import { UnsavedSecrets } from "../../kernel/secrets/unsaved.ts";
import type { OptionsTrial } from "../../runner/messages.ts";
import { optionsIn } from "./options.ts";
import type { ProfileSpec } from "./spec.ts";
import { type Use, usesIn, wayOf } from "./ways.ts";

const TEMPLATE = z.toJSONSchema(template()).pattern;
const OF_A_RECORD = /\{(?:index|record\.[^{}]+)\}/;
const KEY = { properties: { secret: { [SECRET_KEYWORD]: true } } };

export function checkPlaceholders({ section, field, part, way }: Use): void {
  if (part.per === "record") return;
  const templates = markedFields(way?.options ?? {}, { input: part }, (schema) => Object(schema).pattern === TEMPLATE);
  for (const { holder, key, field: inner } of templates) {
    const [placeholder] = OF_A_RECORD.exec(String(holder[key])) ?? [];
    if (!placeholder) continue;
    const message = `${placeholder} has a value only ${section === "deliver" ? "with" : "in `deliver`, with"} \`per: record\``;
    throw Refusal.invalid({ field: inner.replace("input", field), message });
  }
}

/** Has the plugins' own schemas judge the options that differ from those of the `saved` spec. */
export async function verifyOptions(kernel: Kernel, spec: ProfileSpec, saved: ProfileSpec | undefined): Promise<void> {
  const { catalogue, plugins, secrets } = kernel;
  const unsaved = new UnsavedSecrets(secrets, spec);
  const { verify } = spec.receive;
  const key = verify && (await unsaved.fill(KEY, verify));
  const message = key && faultOfKey(JSON.parse(key));
  if (message) throw Refusal.invalid({ field: "receive.verify.secret", message });

  const printOf = ({ section, part }: Use): string => fingerprint([section, part]);
  const known = new Set(saved && usesIn(catalogue, saved).map(printOf));
  const trials: OptionsTrial[] = [];
  for (const use of usesIn(catalogue, spec).filter((each) => !known.has(printOf(each)))) {
    const json = await unsaved.fill(use.way?.options, optionsIn(use.section, use.part));
    if (json) trials.push({ way: wayOf(use), field: use.field, json });
  }
  unsaved.refuseIfAny(await plugins.tryOptions(trials));
}

/** Such a profile is saved, since its file may be applied before anyone could store them. */
export async function missingSecrets({ catalogue, secrets }: Kernel, spec: ProfileSpec): Promise<string[]> {
  const fields = usesIn(catalogue, spec).flatMap(({ way, part }) => [
    ...markedFields(way?.options ?? {}, { input: part }),
  ]);
  const warnings: string[] = [];
  for (const name of new Set(fields.map(({ holder, key }) => Object(holder[key]).secret))) {
    if (typeof name === "string" && !(await secrets.find(name)))
      warnings.push(`It needs the secret "${name}". Store it with \`millrace secrets set ${name}\`.`);
  }
  return warnings;
}
