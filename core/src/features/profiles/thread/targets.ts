import type { ChannelSender } from "@millrace/sdk";
import { loaded } from "./plan.ts";
import type { Work } from "./work.ts";

/** The store, or one entry of `deliver`. */
export interface Target {
  phase: "store" | "deliver";
  /** Such as `deliver.0`. */
  field: string;
  channel: string;
  per: "job" | "record";
  part: object;
  sender: ChannelSender;
}

export function targetsOf({ spec: { store, deliver }, offers }: Work): Target[] {
  const targetOf = (phase: Target["phase"], field: string, part: { channel: string }, per: Target["per"]): Target => {
    const { channel } = part;
    return {
      phase,
      field,
      channel,
      per,
      part,
      sender: loaded(offers.channels.get(channel)?.sender, "channel", channel),
    };
  };
  return [
    ...(store ? [targetOf("store", "store", store, "job")] : []),
    ...deliver.map((part, index) => targetOf("deliver", `deliver.${index}`, part, part.per)),
  ];
}
