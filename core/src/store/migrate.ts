import { sql } from "drizzle-orm";
import type { Database, Dialect, Session } from "./database.ts";
import { kernel } from "./migrations/0001-kernel.ts";
import { access } from "./migrations/0002-access.ts";
import { terms } from "./migrations/0003-terms.ts";
import { rules } from "./migrations/0004-rules.ts";
import { files } from "./migrations/0005-files.ts";
import { flows } from "./migrations/0006-flows.ts";
import { services } from "./migrations/0007-services.ts";
import { alerts } from "./migrations/0008-alerts.ts";
import { profiles } from "./migrations/0009-profiles.ts";
import { originQueues } from "./migrations/0010-origin-queues.ts";

export type Migration = (ddl: Dialect["ddl"]) => string[];

/** A released migration never changes; the next one is added at the end. */
export const MIGRATIONS: Migration[] = [
  kernel,
  access,
  terms,
  rules,
  files,
  flows,
  services,
  alerts,
  profiles,
  originQueues,
];

/** Brings the database up to date in one transaction, or refuses it untouched if a newer release wrote it. */
export function migrate(database: Database, migrations = MIGRATIONS): Promise<void> {
  return database.transaction((session) => applyMigrations(session, migrations));
}

/** Keeps others from migrating until the transaction ends. */
export async function appliedMigrations({ db, dialect }: Session): Promise<number> {
  await dialect.exclude(db, "migration", ["schema"]);
  await db.run(sql`create table if not exists migrations (number integer primary key, applied_at bigint not null)`);
  const [row] = await db.values<[number]>(sql`select coalesce(max(number), 0) from migrations`);
  return row?.[0] ?? 0;
}

export async function applyMigrations(session: Session, migrations: Migration[]): Promise<void> {
  const { db, dialect, now } = session;
  const applied = await appliedMigrations(session);
  if (applied > migrations.length) {
    throw new Error(
      `the database is at format ${applied}, from a newer release of Millrace; this one reads up to ` +
        `${migrations.length}. Nothing was changed. Run the newer release.`,
    );
  }
  for (const [index, migration] of migrations.entries()) {
    if (index < applied) continue;
    for (const statement of migration(dialect.ddl)) await db.run(sql.raw(statement));
    await db.run(sql`insert into migrations values (${index + 1}, ${now})`);
  }
}
