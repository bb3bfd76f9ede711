import { z } from "@millrace/sdk";
import { inputEncoding, outputEncoding } from "../text/options.ts";

export const reading = z.lazy(() =>
  z.strictObject({
    encoding: inputEncoding(),
    record: z
      .string()
      .min(1)
      .optional()
      .describe("The element that is a record, such as order or orders/order. If unset, the root is the one record"),
    allowEmpty: z.boolean().default(false).describe("Takes a document that has other elements but no record"),
    lists: z.array(z.string()).default([]).describe("Elements that are always a list, even of one"),
    prefixes: z.boolean().default(false).describe("Keeps the prefixes of elements, and the xmlns attributes"),
  }),
);

const name = (fault = "is not an XML name") => z.string().regex(/^[^\s<>&"'=/\d.-][^\s<>&"'=/]*$/, fault);

export const writing = z.lazy(() =>
  z
    .strictObject({
      encoding: outputEncoding(),
      root: name().default("records").describe("The outermost element"),
      record: name().default("record").describe("The element around each record"),
      single: z
        .boolean()
        .default(false)
        .describe("The one record's fields go straight in the root. A second is refused"),
      namespace: z.string().optional().describe("The default namespace"),
      namespaces: z
        .record(name("is not a prefix. Set the default namespace with `namespace`"), z.string())
        .default({})
        .describe("The namespace of each prefix"),
      attributes: z
        .record(name(), z.union([z.string(), z.number(), z.boolean()]))
        .default({})
        .describe("Attributes of the root"),
      indent: z.int().min(0).max(8).default(2).describe("Spaces for each level; with 0, all is on one line"),
    })
    .superRefine(({ root, attributes, namespaces }, context) => {
      const declared = (prefix: string): boolean =>
        /^xml(ns)?$/.test(prefix) || Object.hasOwn(namespaces, prefix) || Object.hasOwn(attributes, `xmlns:${prefix}`);
      for (const used of [root, ...Object.keys(attributes)]) {
        const [prefix = "", local] = used.split(":");
        if (local === undefined || declared(prefix)) continue;
        context.addIssue({
          code: "custom",
          path: ["namespaces"],
          message: `has no namespace for the prefix of "${used}"`,
        });
      }
    }),
);

export type Reading = z.output<typeof reading>;
export type Writing = z.output<typeof writing>;
