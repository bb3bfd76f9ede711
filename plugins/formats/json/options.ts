import { z } from "@millrace/sdk";
import { inputEncoding } from "../text/options.ts";

export const reading = z.lazy(() =>
  z.strictObject({
    encoding: inputEncoding(),
    path: z.string().min(1).optional().describe("Where the records are, such as data.orders. If unset, at the top"),
  }),
);

export const writing = z.lazy(() =>
  z.strictObject({
    indent: z.int().min(0).max(8).default(0).describe("Spaces for each level; with 0, all is on one line"),
    single: z.boolean().default(false).describe("Writes the one record by itself, in no array. A second is refused"),
  }),
);

export type Reading = z.output<typeof reading>;
export type Writing = z.output<typeof writing>;
