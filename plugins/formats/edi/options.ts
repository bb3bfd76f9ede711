import { z } from "@millrace/sdk";
import { inputEncoding } from "../text/options.ts";

export const TAG = /^[A-Z][A-Z0-9]{1,2}$/;

const tag = () => z.string().regex(TAG, "is not a segment's tag");
const tags = () => z.array(tag());
const group = () => z.union([tags(), z.strictObject({ until: tags().describe("The segments that end it") })]);

export const reading = z.lazy(() =>
  z.strictObject({
    encoding: inputEncoding(),
    groups: z
      .record(tag(), group())
      .default({})
      .describe(
        "Changes the segment groups. For the tag that starts one: the tags in it, or {until: those that end it}",
      ),
    checkReferences: z.boolean().default(true).describe("A trailer must repeat the reference of its header"),
    checkCounts: z.boolean().default(true).describe("A trailer must have the right count of segments or messages"),
  }),
);

export const text = (description: string) => z.string().optional().describe(description);

export const interchange = () =>
  z.strictObject({
    sender: text("The sender's id"),
    senderQualifier: text("The kind of that id"),
    receiver: text("The receiver's id"),
    receiverQualifier: text("The kind of that id"),
    reference: text("The control number. If unset, a random one"),
  });

export const writing = () =>
  z.strictObject({
    type: text("The message type, for records that have none"),
    lineEnd: z.enum(["lf", "crlf", "none"]).default("lf").describe("What follows each segment"),
  });

export type Reading = z.output<typeof reading>;
export type Groups = Reading["groups"];
