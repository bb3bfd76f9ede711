import { isPostgresUrl } from "../open.ts";
import type { Transfer } from "./contract.ts";

/** Only that kind's driver is loaded. */
export function transferFor(database: string): Promise<Transfer> {
  return isPostgresUrl(database) ? import("../postgres/transfer.ts") : import("../libsql/transfer.ts");
}
