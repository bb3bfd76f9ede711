import type { Caller } from "../../kernel/caller.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { TooMany } from "../../kernel/refusal.ts";
import { Allowance, type GiveBack, type Shares } from "./allowance.ts";
import { requestRate } from "./request-rate.ts";

const MB = 2 ** 20;

/** What keeps one caller from using up a node. The functions throw TooMany. */
export interface CallerLimits {
  countRequest(caller: Caller): void;
  openStream(caller: Caller): GiveBack;
  beginWait(caller: Caller): GiveBack;
  /** Bytes of the large bodies that are arriving, or have not been answered. */
  bodies: Allowance;
}

export function callerLimits({ settings }: Kernel): CallerLimits {
  return {
    countRequest: requestRate(() => settings.get("settings").spec.requestRate),
    openStream: places({ eachCaller: 100, inAll: 500 }, "open event streams", "Close one."),
    beginWait: places({ eachCaller: 2000, inAll: 5000 }, "requests that wait for a job", "Leave out `wait`."),
    bodies: new Allowance({ eachCaller: 50 * MB, inAll: 150 * MB }),
  };
}

function places(shares: Shares, what: string, mend: string): (caller: Caller) => GiveBack {
  const allowance = new Allowance(shares);
  return (caller) => {
    const taken = allowance.take(caller);
    if (typeof taken !== "string") return taken;
    const who = taken === "inAll" ? "this node" : `"${caller.name}"`;
    throw new TooMany(`${who} already has ${shares[taken]} ${what}, which is the limit. ${mend}`, 1);
  };
}
