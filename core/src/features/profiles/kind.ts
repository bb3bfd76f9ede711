import { markedFields } from "@millrace/sdk/executor/marked-fields";
import type { DefinitionKind } from "../../kernel/definitions/kind.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { parseOrRefuse, Refusal, refuse, within } from "../../kernel/refusal.ts";
import { TypedIn } from "../../kernel/secrets/field.ts";
import { checkMapping } from "./check-mapping.ts";
import { checkPlaceholders, missingSecrets, verifyOptions } from "./check-options.ts";
import { optionsIn } from "./options.ts";
import { CONVERT } from "./protocol.ts";
import { HookOptions, HTTP, ProfileSpec } from "./spec.ts";
import { noSuchWay, takesRecords, usesIn } from "./ways.ts";

export function profileKind(
  kernel: Kernel,
  saved: (name: string) => ProfileSpec | undefined,
): DefinitionKind<ProfileSpec> {
  const { catalogue, admission } = kernel;
  return {
    name: "profile",
    schema: ProfileSpec,
    builtIn: {},

    prepare(_name, spec) {
      for (const { way, part } of usesIn(catalogue, spec)) {
        for (const { holder, key } of markedFields(way?.options ?? {}, { input: part }))
          if (typeof holder[key] === "string" && holder[key] !== "") holder[key] = new TypedIn(holder[key]);
      }
    },

    check(_name, spec) {
      for (const use of usesIn(catalogue, spec)) {
        if (!use.way) throw noSuchWay(catalogue, use);
        const { name, way, section, part } = use;
        within(use.field, () => catalogue.checkOptions(name, way, optionsIn(section, part)));
        checkPlaceholders(use);
      }
      checkReceive(kernel, spec);
      checkPhases(kernel, spec);
      checkMapping(kernel, spec, admission.placeTask(CONVERT, spec).context);
      catalogue.checkExtensions(spec.extensions);
    },

    verify: (name, spec) => verifyOptions(kernel, spec, saved(name)),

    warnings: (spec) => missingSecrets(kernel, spec),

    async checkDelete(name) {
      const rules = kernel.definitionsOf("rule");
      const user = rules.find(({ spec }) => Object(spec).task.profile === name);
      if (user)
        throw new Refusal(
          "conflict",
          `the rule "${user.name}" starts the profile "${name}". Change or delete it first.`,
        );
    },
  };
}

function checkReceive({ catalogue }: Kernel, { receive }: ProfileSpec): void {
  const { channel, interval, verify } = receive;
  if (channel === HTTP) within("receive", () => parseOrRefuse(HookOptions, optionsIn("receive", receive)));
  else if (verify) refuse("receive.verify", `is only for the channel ${HTTP}`);
  if (interval !== undefined && !catalogue.channels.get(channel)?.receiver?.interval)
    refuse("receive.interval", `the channel ${channel} does not poll. Leave it out.`);
}

function checkPhases({ catalogue }: Kernel, spec: ProfileSpec): void {
  if (spec.store && !takesRecords(catalogue, spec.store.channel))
    refuse("store.channel", `"${spec.store.channel}" takes bytes, and a store takes records. Put it under deliver.`);
  if (spec.parse) return;
  const mend = "needs records, and with no `parse` the bytes pass through. Add `parse`.";
  for (const field of ["map", "store", "format"] as const) if (spec[field]) refuse(field, mend);
  for (const [index, { per, channel }] of spec.deliver.entries()) {
    if (per === "record") refuse(`deliver.${index}.per`, mend);
    if (takesRecords(catalogue, channel)) refuse(`deliver.${index}.channel`, mend);
  }
}
