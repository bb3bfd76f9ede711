import { z } from "@millrace/sdk";
import { inputEncoding } from "../text/options.ts";

export const reading = z.strictObject({ encoding: inputEncoding });
export const writing = z.strictObject({});

export type Reading = z.output<typeof reading>;
