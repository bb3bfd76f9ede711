import { and, ne, sql } from "drizzle-orm";
import type { Session } from "./database.ts";
import { IS_ALIVE } from "./nodes.ts";
import { catalogue, nodes } from "./schema.ts";
import type { Write } from "./write.ts";

type Entry = typeof catalogue.$inferSelect;
type Offers<Part> = Record<"activities" | "extensions", Part>;

export function listCatalogue({ db }: Session): Promise<Entry[]> {
  return db.select().from(catalogue).orderBy(catalogue.plugin);
}

/**
 * Replaces the entries of these plugins, but keeps in them what another live node still offers, as in a rolling deploy.
 * The entries of other plugins stay, so that their jobs can still be enqueued.
 */
export async function publishPlugins(write: Write, node: string, entries: Entry[]): Promise<void> {
  const { db, dialect } = write;
  if (entries.length === 0) return;
  await dialect.exclude(db, "name", ["the catalogue"]);
  const others = await db
    .select({ profile: nodes.profile })
    .from(nodes)
    .where(and(IS_ALIVE, ne(nodes.name, node)));
  const profiles = others.map(({ profile }) => JSON.parse(profile) as Offers<string[]>);
  const published = new Map((await listCatalogue(write)).map(({ plugin, manifest }) => [plugin, manifest]));

  const merged = entries.map(({ plugin, manifest }) => {
    const next = JSON.parse(manifest) as Offers<object>;
    const before = JSON.parse(published.get(plugin) ?? manifest) as Offers<object>;
    for (const part of ["activities", "extensions"] as const) {
      const stillOffered = Object.entries(before[part]).filter(([name]) =>
        profiles.some((profile) => profile[part].includes(name)),
      );
      next[part] = { ...Object.fromEntries(stillOffered), ...next[part] };
    }
    return { plugin, manifest: JSON.stringify(next) };
  });
  await db
    .insert(catalogue)
    .values(merged)
    .onConflictDoUpdate({ target: sql`plugin`, set: { manifest: sql`excluded.manifest` } });
  write.notify({ type: "catalogue" });
}
