import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { syncPath } from "../../sync-path.ts";

/** The large blobs of a libSQL database lie beside its file, each in a file that is named by its id. */
export const blobFolderOf = (database: string): string => `${database}.blobs`;

export const blobFile = (folder: string, id: number | bigint): string => join(folder, String(id));

export async function makeBlobFolder(folder: string): Promise<void> {
  const made = mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (made && process.platform !== "win32") await syncPath(dirname(folder));
}
