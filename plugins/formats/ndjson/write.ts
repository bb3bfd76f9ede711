import type { FormatWriter } from "@millrace/sdk";
import { stringifyJson } from "@millrace/sdk/json";
import { render } from "../record.ts";

export const write: FormatWriter["write"] = (batches, _options, target) =>
  render(batches, target, { record: (value) => `${stringifyJson(value)}\n`, end: () => "" });
