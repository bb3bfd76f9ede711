import { type Job, PermanentError } from "@millrace/sdk";
import { connect } from "./connect.ts";
import type { Result } from "./connection.ts";
import type { Query } from "./options.ts";
import { withMarks } from "./statements.ts";

export async function run(input: Query, job: Job): Promise<Result> {
  const { statement, parameters, maxRows, transaction } = input;
  const db = await connect(input, job, { create: /^\s*create\b/i.test(statement) });
  try {
    const { text, names } = withMarks(statement, db.mark);
    const missing = names.find((name) => !Object.hasOwn(parameters, name));
    if (missing) throw new PermanentError(`the statement has :${missing}, and parameters has no "${missing}"`);
    if (transaction) await db.begin();
    const result = await db.run(
      text,
      names.map((name) => parameters[name]),
      maxRows,
    );
    if (transaction) await db.commit();
    return result;
  } finally {
    await db.close();
  }
}
