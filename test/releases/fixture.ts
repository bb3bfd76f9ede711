/** A fixture is a folder that is named for the last migration of the release that made it. */

import { join } from "node:path";
import { MIGRATIONS } from "../../core/src/store/migrate.ts";
import { checkout } from "../support/runtime.ts";

export const FIXTURES = join(checkout, "test/releases/fixtures");
export const CURRENT = `schema-${String(MIGRATIONS.length).padStart(4, "0")}`;

/** A project with its `data/`: the libSQL file, blobs, keys and the sealed audit. */
export const FOLDER = "folder.tar.gz";
/** The same project's database on PostgreSQL, from `pg_dump`. */
export const SQL = "postgres.sql.gz";
/** That database again, from `millrace dump`. */
export const DUMP = "millrace.dump.gz";

/** Of those two. */
export const MILLRACE_SECRET_KEY = "the-key-of-the-fixture-and-of-nothing-else";
export const PASSWORD = "a password of the fixture";

/** Too large to be one row. */
export const LARGE_INPUT = `OrderNo;Qty\n${"PO-LARGE;1\n".repeat(25_000)}`;
export const AWKWARD = String.raw`{"n":12345678901234567890,"text":"žluť\u0000\ud800"}`;

export async function feed(node, profile, body) {
  const headers = { authorization: `Bearer ${node.token}` };
  return (await (await fetch(`${node.url}/hooks/${profile}`, { method: "POST", headers, body })).json()).id;
}
