import type { Definitions } from "../../kernel/definitions/definitions.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { Refusal } from "../../kernel/refusal.ts";
import type { BlobShelf } from "./blob-shelf.ts";
import type { Intake, Profile } from "./intake.ts";
import type { ProfileStore } from "./operations.ts";
import type { ProfileSettings } from "./settings.ts";
import type { ProfileSpec } from "./spec.ts";

/** What every part of this feature in the node is given. */
export interface ProfileParts {
  kernel: Kernel;
  store: ProfileStore;
  profiles: Definitions<ProfileSpec>;
  shelf: BlobShelf;
  intake: Intake;
  settings(): ProfileSettings;
  /** The node's hard limit for one input. */
  mostBytes: number;
}

/** It may be an earlier one, and the profile may have been deleted since. */
export async function versionOf({ profiles, store }: ProfileParts, name: string, version: number): Promise<Profile> {
  const current = profiles.find(name);
  if (current?.version === version) return current;
  const [record] = await store.definitionVersions({ kind: profiles.kind.name, name }, 1, version + 1);
  const spec = record?.version === version && profiles.specOf(record);
  if (!spec) throw new Refusal("not-found", `the profile "${name}" has no version ${version} with a spec`);
  return { name, version, spec };
}
