import { type ChannelHandle, type Destination, PermanentError, type RecordDelivery } from "@millrace/sdk";
import { connect } from "./connect.ts";
import type { Connection } from "./connection.ts";
import type { Sending } from "./options.ts";
import { tableOf } from "./statements.ts";
import { writeRecords } from "./write-records.ts";

export async function open(options: Sending, handle: ChannelHandle): Promise<Destination<RecordDelivery>> {
  const db = await connect(options, handle);
  const ledger = tableOf(options.ledger);
  let prepared: Promise<void> | undefined;
  return {
    async send(delivery) {
      prepared ??= makeLedger(db, ledger);
      await prepared;
      await db.begin();
      // It commits with the rows, so a retry knows how a commit went whose answer was lost.
      const { count } = await db.run(
        `insert into ${ledger} (delivery, delivered_at) values (${db.mark(1)}, ${db.mark(2)}) on conflict do nothing`,
        [delivery.key, new Date().toISOString()],
      );
      const receipt = count === 0 ? { storedEarlier: true } : { records: await writeRecords(db, options, delivery) };
      await db.commit();
      return receipt;
    },
    close: () => db.close(),
  };
}

async function makeLedger(db: Connection, ledger: string): Promise<void> {
  // "If not exists" needs the right to create tables even where it does exist, and fails in a race.
  const exists = async (): Promise<boolean> =>
    db.dialect === "postgres" && (await db.run("select 1 where to_regclass($1) is not null", [ledger])).count > 0;
  if (await exists()) return;
  const time = db.dialect === "postgres" ? "timestamptz" : "text";
  const create = `create table if not exists ${ledger} (delivery text primary key, delivered_at ${time} not null)`;
  await db.run(create).catch(async (error) => {
    if (!(error instanceof PermanentError)) throw error;
    if (!(await exists())) throw new PermanentError(`${error.message}. Have the database's owner run: ${create}`);
  });
}
