import { PermanentError } from "@millrace/sdk";
import { MAX_BYTES, storable } from "@millrace/sdk/executor/storable";
import { parseJson, stringifyJson } from "@millrace/sdk/json";
import { isExpression } from "../../../expressions/template.ts";
import { valueOfField } from "../../../runner/thread/fill-input.ts";
import type { OwnActivity } from "../../../runner/thread/own-code.ts";
import { keyText, scopeOfKey } from "../batch-key.ts";
import type { Checked, StartTerms } from "../terms.ts";

/** A run's own job. It opens the run, unless that was done with the start or by an earlier attempt, and waits for it. */
const run: OwnActivity = async (given, job) => {
  if (!(await job.call<boolean>("runIsOpen"))) {
    const input = storable(given, "the flow's input", MAX_BYTES.child, job);
    const checked = await job.call<Checked>("runParameters", parseJson(input));
    if ("fault" in checked) throw new PermanentError(checked.fault);

    const { batch } = (job.terms as { start: StartTerms }).start;
    let key: string | undefined;
    if (typeof batch === "object") {
      const scope = { ...job.occurrence, ...scopeOfKey(checked.parameters) };
      const read = keyText(isExpression(batch.key) ? await valueOfField("batch.key", batch.key, scope) : batch.key);
      if ("fault" in read) throw new PermanentError(`batch.key: ${read.fault}`);
      key = read.key;
    }
    job.addEffect("runBegun", stringifyJson({ input, key }));
  } else if (job.trace) job.addEffect("runTraced", JSON.stringify(job.trace));
  job.waits = true;
};

export default run;
