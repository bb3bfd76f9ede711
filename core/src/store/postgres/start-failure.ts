import pg from "pg";
import { StoreUnavailable } from "../records.ts";

const MENDS: [cause: RegExp, mend: string][] = [
  [/^28/, "Check the user and the password in --database, and the server's pg_hba.conf."],
  [/^3D000/, "Create it with createdb, or name another in --database."],
  [/^42501/, "Grant the role CREATE on the database, or run: create schema millrace authorization <role>"],
  [/^53100/, "Free space on the server's disk."],
  [/^53300/, "Raise the server's max_connections: a node takes up to six."],
  [/^25006/, "That is a standby. Name the primary in --database."],
  [/client password must be/, "The server asks for a password. Put it in --database, or in PGPASSWORD."],
];
const OTHERWISE = "Check that the server is running, and the address in --database.";

/** Says which database a start could not use, and what to do. It never repeats the URL, which may hold a password. */
export function startFailure(config: pg.ClientConfig, error: unknown): unknown {
  if (!(error instanceof StoreUnavailable || error instanceof pg.DatabaseError)) return error;
  const { code, message } = (error.cause ?? error) as NodeJS.ErrnoException;
  const mend = MENDS.find(([cause]) => cause.test(code ?? message))?.[1];
  const { database, host, port } = new pg.Client(config);
  return new Error(
    `the database "${database}" at ${host}:${port} cannot be used: ${message || code}. ` +
      (mend ?? (error instanceof StoreUnavailable ? OTHERWISE : "The server's log may say more.")),
  );
}
