import type { DefinitionView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Collection } from "./client/collection.ts";

export function registerProviders(program: Command): void {
  const description = "list, inspect and delete OpenID Connect providers; apply saves them";
  const providers = new Collection<DefinitionView>(program, "providers", description, { thing: "provider" });

  providers.addList("list the providers", {
    name: ({ name }) => name,
    issuer: ({ spec }) => String(spec.issuer),
    client: ({ spec }) => String(spec.clientId),
  });
  providers.addShow("show a provider", ({ name, version, spec }, toYaml) => ({
    Name: name,
    Version: version,
    Spec: toYaml(spec),
  }));
  providers.addVersions();
  providers.addDelete("delete a provider");
}
