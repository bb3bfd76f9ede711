import type { Identity } from "@millrace/sdk/api";
import type { Deed } from "../../../routing/gate.ts";

export const MOST_IN_AN_HOUR = 100;
const HOUR = 3_600_000;

export interface Failure extends Partial<Identity> {
  /** Only if there is such a user: a name that is nobody's may be a password in the wrong field. */
  user?: string;
  address: string;
  reason: string;
  provider?: string;
}

export type AuditFailure = (failure: Failure) => Promise<void>;

/** Anyone can fail to sign in, so only so many failures are written. The next that is written counts the others. */
export function failureAudit(record: (deed: Deed) => Promise<void>, now: () => number): AuditFailure {
  let hour = { endsAt: -Infinity, written: 0 };
  let leftOut = 0;
  return async ({ user, ...failure }) => {
    if (now() >= hour.endsAt) hour = { endsAt: now() + HOUR, written: 0 };
    if (hour.written === MOST_IN_AN_HOUR) return void leftOut++;
    const lastThisHour = ++hour.written === MOST_IN_AN_HOUR || undefined;
    const after = { ...failure, leftOutBefore: leftOut || undefined, lastThisHour };
    leftOut = 0;
    await record({ action: "signInFailed", target: user === undefined ? "/sign-in" : `/users/${user}`, after });
  };
}
