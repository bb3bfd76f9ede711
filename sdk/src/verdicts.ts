import { type Duration, parseDuration } from "./duration.ts";

// A plugin may bring its own copy of the SDK, so the runner knows these by `verdict` and not by their class.

/**
 * Throw it to break the job at once, with no retries.
 *
 * @example
 * if (!customer) throw new PermanentError(`customer ${id} does not exist`);
 */
export class PermanentError extends Error {
  override readonly name: string = "PermanentError";
  readonly verdict = "millrace:permanent";
}

/**
 * Throw it to run the job again later without being charged an attempt.
 *
 * @example
 * if (report.state === "pending") throw new Snooze("30s");
 */
export class Snooze extends Error {
  override readonly name: string = "Snooze";
  readonly verdict = "millrace:snooze";
  readonly milliseconds: number;

  constructor(until: Duration | Date) {
    super(`snoozed: ${String(until)}`);
    const milliseconds = until instanceof Date ? until.getTime() - Date.now() : parseDuration(until);
    if (milliseconds === undefined || Number.isNaN(milliseconds)) {
      throw new TypeError(`Snooze takes a Date or a duration such as "30s", not ${String(until)}`);
    }
    this.milliseconds = Math.max(0, milliseconds);
  }
}

/**
 * Throw it to fail the attempt, and hold the retry back for at least as long as the other side asked.
 *
 * @example
 * if (response.status === 429) throw new RetryLater("the shop is busy", 30_000);
 */
export class RetryLater extends Error {
  override readonly name: string = "RetryLater";
  readonly verdict = "millrace:retry-later";
  readonly milliseconds: number;

  constructor(message: string, milliseconds: number, options?: ErrorOptions) {
    super(message, options);
    this.milliseconds = milliseconds;
  }
}
