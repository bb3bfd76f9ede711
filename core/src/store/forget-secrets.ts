import { transferFor } from "./dump/transfer.ts";
import { dropSecrets } from "./secrets.ts";

/** For a database whose key is lost, so that no node will start on it. It refuses one that a node is using. */
export async function forgetSecrets(database: string): Promise<void> {
  const target = await (await transferFor(database)).openTarget(database);
  try {
    await target.database.transaction(async ({ db }) => {
      const tables = await target.tables(db);
      if (tables.length === 0) throw new Error("no node has ever used this database. Check the folder, or --database.");
      await target.takeOver(db, tables);
      await dropSecrets(db);
    });
  } finally {
    await target.close();
  }
}
