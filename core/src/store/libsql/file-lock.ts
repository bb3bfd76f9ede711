import { pathToFileURL } from "node:url";
import { createClient, LibsqlError } from "@libsql/client/sqlite3";

/**
 * Keeps every other node away from a database file, until the answer is called or the process ends. The lock is an
 * open transaction on a file beside it, which the system releases even after `kill -9`.
 */
export async function lockFile(file: string): Promise<() => void> {
  const client = createClient({ url: pathToFileURL(`${file}.lock`).href, concurrency: 1 });
  try {
    await client.execute("pragma journal_mode = off");
    const transaction = await client.transaction("write");
    return () => {
      transaction.close();
      client.close();
    };
  } catch (error) {
    client.close();
    if (!(error instanceof LibsqlError && error.code.startsWith("SQLITE_BUSY"))) throw error;
    throw new Error(`another node is already running on ${file}. Stop it first: a database file serves one node.`);
  }
}
