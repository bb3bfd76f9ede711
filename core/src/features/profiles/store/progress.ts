/** What a job needs to run, and what it saves so that a retry can go on. */
import { eq, sql } from "drizzle-orm";
import type { BlobContent } from "../../../blobs/shelf.ts";
import { keepBlobs } from "../../../store/blobs/queries.ts";
import type { ClaimedJob } from "../../../store/jobs/claim.ts";
import { stillHeld } from "../../../store/jobs/saved-values.ts";
import type { Fenced } from "../../../store/records.ts";
import type { Write } from "../../../store/write.ts";
import { type Cargo, type Converted, type SavedBlob, SPOOLS } from "../protocol.ts";
import { packedRows } from "./packed.ts";
import { profileJobs } from "./schema.ts";

/** An input of up to this size comes with its claim. */
const WITH_THE_CLAIM = 16 * 1024;

type Text = string | null;
// biome-ignore format: the columns below, in their order
type Row = [
  jobId: number, id: number | null, size: number, indexed: number, encoding: Text, picksId: number | null,
  picksSize: number, conversion: Text, delivered: Text, hex: Text,
];

export async function loadInputs(write: Write, claimed: ClaimedJob[]): Promise<void> {
  const { dialect } = write;
  const byId = new Map(claimed.map((job) => [job.id, job]));
  const content = sql`(select ${dialect.toHex(sql`content`)} from blobs where id = input_id)`;
  const rows = await packedRows<Row>(
    write,
    sql`job_id, input_id, p.size, is_indexed, encoding, picks_id, (select size from blobs where id = picks_id),
      conversion, delivered, case when p.size <= ${WITH_THE_CLAIM} then ${content} end`,
    sql`profile_jobs as p where ${dialect.among(sql`job_id`, [...byId.keys()])}`,
  );
  for (const [jobId, id, size, indexed, encoding, picksId, picksSize, conversion, delivered, hex] of rows) {
    const cargo: Cargo = {};
    if (id !== null) cargo.input = { id, size };
    if (hex !== null) cargo.content = Buffer.from(hex, "hex").toString("base64");
    if (indexed) cargo.indexedAs = encoding ?? "utf-8";
    if (picksId !== null) cargo.picks = { id: picksId, size: picksSize };
    if (conversion !== null) cargo.converted = JSON.parse(conversion);
    if (delivered !== null) cargo.delivered = JSON.parse(delivered);
    (byId.get(jobId) as ClaimedJob).cargo = JSON.stringify(cargo);
  }
}

/** Keeps the spools, and answers with the same conversions as they are saved. */
export async function keepConversions(
  write: Write,
  made: { jobId: number; value: Converted }[],
): Promise<Converted<SavedBlob>[]> {
  const blobs = made.flatMap(({ value }) => SPOOLS.flatMap((spool): BlobContent | [] => value[spool] ?? []));
  const ids = (await keepBlobs(write, blobs)).values();
  const saved = made.map(({ value }) => {
    const kept = { ...value };
    for (const spool of SPOOLS)
      if (value[spool]) kept[spool] = { id: ids.next().value as number, size: value[spool].size };
    return kept as Converted<SavedBlob>;
  });
  const given = write.dialect.given(
    { id: "integer", result: "integer", records: "integer", rejects: "integer", conversion: "text" },
    saved.map((each, at) => [
      made[at]?.jobId as number,
      ...SPOOLS.map((spool) => each[spool]?.id ?? null),
      JSON.stringify(each),
    ]),
  );
  // Rejected records are replayed from the backup, so they keep it as an error does.
  await write.db.run(sql`
    update profile_jobs set result_id = given.result, records_id = given.records, rejects_id = given.rejects,
      conversion = given.conversion, failed = case when given.rejects is null then failed else 1 end
    from ${given} where job_id = given.id`);
  return saved;
}

/** The first that is saved stands. Nothing if the job has lost its claim. */
export async function saveConverted(
  write: Write,
  value: Converted,
  claim: Fenced,
): Promise<Converted<SavedBlob> | undefined> {
  if (!(await stillHeld(write, claim))) return undefined;
  const [row] = await write.db
    .select({ conversion: profileJobs.conversion })
    .from(profileJobs)
    .where(eq(profileJobs.jobId, claim.id));
  return row?.conversion ? JSON.parse(row.conversion) : (await keepConversions(write, [{ jobId: claim.id, value }]))[0];
}

export async function saveDelivered(write: Write, delivered: number[], claim: Fenced): Promise<boolean> {
  if (!(await stillHeld(write, claim))) return false;
  await write.db
    .update(profileJobs)
    .set({ delivered: JSON.stringify(delivered) })
    .where(eq(profileJobs.jobId, claim.id));
  return true;
}
