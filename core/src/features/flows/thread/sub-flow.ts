import { Unfit } from "@millrace/sdk/executor/check-input";
import { MAX_BYTES, storable } from "@millrace/sdk/executor/storable";
import type { OwnActivity } from "../../../runner/thread/own-code.ts";
import { readParameters } from "../parameters.ts";
import type { Begun, StepDriver } from "../terms.ts";

const subFlow: OwnActivity = (input, job) => {
  const { declared = {} } = job.terms.driver as StepDriver;
  const { parameters, faults } = readParameters(declared, input);
  if (faults.length > 0) throw new Unfit(faults);
  const begun: Begun = { parameters: storable(parameters, "the flow's input", MAX_BYTES.child, job), trace: job.trace };
  job.addEffect("stepBegun", JSON.stringify(begun));
  job.waits = true;
};

export default subFlow;
