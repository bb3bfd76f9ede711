import { and, desc, eq, lt, type SQL, sql } from "drizzle-orm";
import type { Session } from "./database.ts";
import type { DefinitionSource } from "./records.ts";
import { appliedTexts, definitions } from "./schema.ts";
import type { Write } from "./write.ts";

export type DefinitionRecord = typeof definitions.$inferSelect;

export interface DefinitionName {
  kind: string;
  name: string;
}

const named = (table: typeof definitions | typeof appliedTexts, { kind, name }: DefinitionName): SQL | undefined =>
  and(eq(table.kind, kind), eq(table.name, name));

/** The newest version of every definition of a kind, deleted ones included, the first created first. */
export function latestDefinitions({ db }: Session, kind: string): Promise<DefinitionRecord[]> {
  const ofSame = sql`from definitions d where d.kind = definitions.kind and d.name = definitions.name`;
  return db
    .select()
    .from(definitions)
    .where(and(eq(definitions.kind, kind), sql`version = (select max(d.version) ${ofSame})`))
    .orderBy(sql`(select d.saved_at ${ofSame} and d.version = 1)`, definitions.name);
}

/** Newest first. */
export function definitionVersions(
  { db }: Session,
  definition: DefinitionName,
  limit: number,
  before?: number,
): Promise<DefinitionRecord[]> {
  return db
    .select()
    .from(definitions)
    .where(and(named(definitions, definition), before === undefined ? undefined : lt(definitions.version, before)))
    .orderBy(desc(definitions.version))
    .limit(limit);
}

export interface NewVersion extends DefinitionName {
  /** One more than the version that the change was based on. */
  version: number;
  /** JSON, or null to delete. */
  spec: string | null;
  source: DefinitionSource;
  /** Of the file's text, if it comes from one. */
  textHash?: string;
}

/** False if someone else saved that version first. */
export async function saveDefinition(write: Write, { textHash, ...version }: NewVersion): Promise<boolean> {
  const { changed } = await write.db
    .insert(definitions)
    .values({ ...version, savedAt: write.now })
    .onConflictDoNothing();
  if (changed === 0) return false;
  if (textHash) await recordText(write, version, textHash, version.version);
  write.notify({ type: "definition", kind: version.kind, name: version.name });
  return true;
}

export async function recordText(
  { db }: Write,
  { kind, name }: DefinitionName,
  hash: string,
  version: number,
): Promise<void> {
  await db
    .insert(appliedTexts)
    .values({ kind, name, hash, version })
    .onConflictDoUpdate({ target: sql`kind, name, hash`, set: { version } });
}

/** Whether a text was ever applied, and the spec that a file last gave to the definition. */
export async function fileHistory(
  session: Session,
  definition: DefinitionName,
  hash: string,
): Promise<{ appliedBefore: boolean; lastApplied?: DefinitionRecord }> {
  const texts = await session.db
    .select()
    .from(appliedTexts)
    .where(named(appliedTexts, definition))
    .orderBy(desc(appliedTexts.version));
  const [lastApplied] = texts[0] ? await definitionVersions(session, definition, 1, texts[0].version + 1) : [];
  return { appliedBefore: texts.some((text) => text.hash === hash), lastApplied };
}
