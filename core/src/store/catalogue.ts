import { sql } from "drizzle-orm";
import type { Session } from "./database.ts";
import { catalogue } from "./schema.ts";
import type { Write } from "./write.ts";

type Entry = typeof catalogue.$inferSelect;

export function listCatalogue({ db }: Session): Promise<Entry[]> {
  return db.select().from(catalogue).orderBy(catalogue.plugin);
}

/** Replaces the entries of these plugins. Those of other plugins stay, so that their jobs can still be enqueued. */
export async function publishPlugins(write: Write, entries: Entry[]): Promise<void> {
  if (entries.length === 0) return;
  await write.db
    .insert(catalogue)
    .values(entries.toSorted((a, b) => (a.plugin < b.plugin ? -1 : 1)))
    .onConflictDoUpdate({ target: sql`plugin`, set: { manifest: sql`excluded.manifest` } });
  write.notify({ type: "catalogue" });
}
