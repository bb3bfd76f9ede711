import { z } from "@millrace/sdk";
import { inputEncoding } from "../text/options.ts";

export const reading = z.lazy(() => z.strictObject({ encoding: inputEncoding() }));
export const writing = z.lazy(() => z.strictObject({}));

export type Reading = z.output<typeof reading>;
