import { PermanentError } from "@millrace/sdk";
import { MAX_BYTES, storable } from "@millrace/sdk/executor/storable";
import { stringifyJson } from "@millrace/sdk/json";
import type { OwnActivity } from "../../../runner/thread/own-code.ts";
import type { Begun, StepDriver } from "../terms.ts";

/** Its input is the list. JSONata gives nothing for an empty one, and a lone item without its list. */
const forEach: OwnActivity = (list, job) => {
  const { mostItems = 0 } = job.terms.driver as StepDriver;
  const items: unknown[] = Array.isArray(list) ? list : list === null ? [] : [list];
  if (items.length > mostItems) {
    throw new PermanentError(
      `forEach: this step may have ${mostItems} items, not ${items.length}. Give each item a share of the work.`,
    );
  }
  storable(items, "the list of forEach", MAX_BYTES.output);
  const begun: Begun = { items: items.map((item) => stringifyJson(item)), trace: job.trace };
  job.addEffect("stepBegun", JSON.stringify(begun));
  job.waits = true;
};

export default forEach;
