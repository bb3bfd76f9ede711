import { PATTERN_ERRORS_KEYWORD, reaches, secret, timespan, z } from "@millrace/sdk";
import { withMarks } from "./statements.ts";

const name = z.string().min(1).max(200);
const names = z.array(name).min(1).max(1600);

const database = {
  url: reaches(
    "url",
    z
      .string()
      .regex(
        /^postgres(?:ql)?:\/\/[^\s:@/?#]+@[^\s@/?#]+\/[^\s/?#]+$/,
        "must be postgres://user@host:port/database, with nothing after it. The password goes in `password`",
      ),
  )
    .optional()
    .describe("Of a PostgreSQL database: postgres://user@host:port/database"),
  password: secret().optional().describe("Of that user"),
  tls: z.boolean().optional().describe("Whether to demand TLS and check the certificate. Absent: unless on loopback"),
  ca: z.string().optional().describe("The certificate, in PEM, of a private authority to trust"),
  file: reaches("path").optional().describe("An SQLite database, in place of url"),
  timeout: timespan().prefault("5m").describe("How long one statement may take"),
};
export type Database = z.infer<z.ZodObject<typeof database>>;

/** Demands exactly one of each pair: in the JSON Schema too, so that the node refuses a definition that has not. */
function oneOfEach<Schema extends z.ZodObject>(schema: Schema, ...pairs: [string, string][]): Schema {
  const rules = pairs.map(([one, other]) => {
    const nothing = `^(?!)${other}`;
    const refused = { pattern: nothing, [PATTERN_ERRORS_KEYWORD]: { [nothing]: `cannot stand beside ${one}` } };
    return {
      if: { required: [other] },
      else: { required: [one] },
      dependentSchemas: { [one]: { properties: { [other]: refused } } },
    };
  });
  return schema
    .superRefine((given, context) => {
      for (const [one, other] of pairs) {
        if ((given[one] === undefined) !== (given[other] === undefined)) continue;
        context.addIssue({ code: "custom", path: [one], message: `give either ${one} or ${other}` });
      }
    })
    .meta({ allOf: rules });
}

export const sending = oneOfEach(
  z.strictObject({
    ...database,
    table: name.optional().describe("Gets a row for each record. It may be schema.table"),
    columns: names.optional().describe("The fields to write, each to the column of its name. Absent: all"),
    key: names.optional().describe("The columns of a unique key. A row that has it already is updated"),
    statement: z
      .string()
      .min(1)
      .superRefine((statement, context) => {
        try {
          withMarks(statement, String);
        } catch (error) {
          context.addIssue({ code: "custom", message: (error as Error).message });
        }
      })
      .optional()
      .describe("In place of table: runs for each record, with :field bound"),
    ledger: name
      .default("millrace_deliveries")
      .describe("The table that notes each delivery, so that none is repeated"),
  }),
  ["url", "file"],
  ["table", "statement"],
);
export type Sending = z.infer<typeof sending>;

const scalar = z.union([z.string(), z.number()]);

export const receiving = oneOfEach(
  z.strictObject({
    ...database,
    table: name.optional().describe("The table or view to read"),
    query: z.string().min(1).optional().describe("In place of table: a SELECT"),
    cursor: z.union([name, names]).describe("The column, or the columns, whose values rise with each new row"),
    after: z
      .union([scalar, z.array(scalar)])
      .optional()
      .describe("The cursor's value to start after. Absent: from the first row"),
    batch: z.int().min(1).max(100_000).default(1000).describe("How many rows make one job"),
    awaitWriters: z
      .boolean()
      .default(true)
      .describe("On PostgreSQL, waits for open transactions that write, since they may yet commit a lower value"),
  }),
  ["url", "file"],
  ["table", "query"],
);
export type Receiving = z.infer<typeof receiving>;

export const query = oneOfEach(
  z.strictObject({
    ...database,
    statement: z.string().min(1).describe("One statement, in which each :name is bound"),
    parameters: z.record(z.string(), z.unknown()).default({}).describe("The values for those names"),
    maxRows: z.int().min(0).max(100_000).default(10_000).describe("A result with more rows breaks the job"),
    transaction: z.boolean().default(true).describe("False for a statement that cannot run in one, such as VACUUM"),
  }),
  ["url", "file"],
);
export type Query = z.infer<typeof query>;
