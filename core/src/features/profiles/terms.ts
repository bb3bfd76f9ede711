import { markedFields } from "@millrace/sdk/executor/marked-fields";
import { namedReach } from "../../kernel/contexts/named-reach.ts";
import type { Terms } from "../../kernel/jobs/terms.ts";
import type { Catalogue } from "../../kernel/plugins/catalogue.ts";
import type { SecretReference } from "../../kernel/secrets/field.ts";
import type { ProfileSpec } from "./spec.ts";
import { type Use, usesIn } from "./ways.ts";

/** Nine waits that double from 10 s, and then 23 of an hour. */
const FOR_A_DAY = { attempts: 33, initialDelay: "10s", factor: 2, maxDelay: "1h" };

/** The hosts, folders and secrets that these uses name. */
export function allowedBy(uses: Use[]): Terms["allow"] {
  const reaches = uses.map(({ way, part }) => namedReach(way?.options ?? {}, part));
  const secrets = uses
    .flatMap(({ way, part }) => markedFields(way?.options ?? {}, { input: part }))
    .flatMap(({ holder, key }) => (holder[key] as SecretReference).secret ?? []);
  const hosts = reaches.flatMap((reach) => reach.hosts);
  const folders = reaches.flatMap((reach) => reach.folders);
  return hosts.length + folders.length + secrets.length > 0 ? { hosts, folders, secrets } : undefined;
}

/** Those of each job of a profile. */
export function termsFor(catalogue: Catalogue, profile: string, spec: ProfileSpec): Terms {
  return {
    origin: { profile },
    retry: { ...FOR_A_DAY, ...spec.retry },
    timeout: spec.timeout ?? null,
    throttle: spec.throttle,
    // One faulty input must not stop all that follow it.
    holdLockKey: spec.singleInstance ? { broken: false } : undefined,
    extensions: spec.extensions.length > 0 ? spec.extensions : undefined,
    allow: allowedBy(usesIn(catalogue, spec).filter(({ section }) => section !== "receive")),
  };
}
