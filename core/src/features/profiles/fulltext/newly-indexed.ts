import { coalesce } from "../../../kernel/coalesce.ts";
import type { ProfileParts } from "../parts.ts";

/** An index is mostly turned on to find something that has come already. */
export function indexEarlierBackups({ kernel, store, profiles }: ProfileParts): void {
  const indexed = (): string[] => profiles.all().flatMap(({ name, spec }) => (spec.backup.index ? [name] : []));
  let known = new Set(indexed());
  const follow = coalesce(kernel.log, "index the earlier backups of a profile", async () => {
    const now = indexed();
    for (const name of now) if (!known.has(name)) await store.indexEarlier(name);
    known = new Set(now);
  });
  kernel.events.on("definition-live", ({ kind }) => kind === "profile" && void follow());
}
