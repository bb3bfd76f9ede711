import { z } from "@millrace/sdk";
import * as edi from "../edi/options.ts";
import { outputEncoding } from "../text/options.ts";

export const { reading } = edi;

const mark = (usual: string, parts: string) =>
  z
    .string()
    .regex(/^[^A-Za-z0-9 ]$/, "must be one character, and no letter, digit or space")
    .default(usual)
    .describe(`What parts ${parts}`);

export const writing = z.lazy(() =>
  edi.writing().extend({
    encoding: outputEncoding(),
    interchange: edi
      .interchange()
      .extend({
        version: edi.text("If unset, 00401"),
        usage: edi.text("P for production, the default, or T for a test"),
      })
      .optional()
      .describe("Takes the place of what the records have"),
    group: z
      .strictObject({
        type: edi.text("The functional code, such as PO. If unset, that of the message type"),
        sender: edi.text("If unset, the interchange's"),
        receiver: edi.text("If unset, the interchange's"),
        version: edi.text("If unset, the interchange's, such as 004010"),
      })
      .optional()
      .describe("Takes the place of what the records have"),
    delimiters: z
      .strictObject({
        element: mark("*", "elements"),
        component: mark(">", "components"),
        repetition: mark("^", "repetitions, from version 00402"),
        segment: mark("~", "segments"),
      })
      .refine((marks) => new Set(Object.values(marks)).size === 4, "must all differ")
      .prefault({})
      .describe("X12 cannot escape them, so a value that holds one is refused"),
  }),
);

export type Reading = edi.Reading;
export type Writing = z.output<typeof writing>;
