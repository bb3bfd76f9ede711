/** Being woken again and again makes no more than four cycles a second. */
const LEAST_PAUSE = 250;

/** When system services have asked to look for work, besides their intervals. It is this node's memory alone. */
export class Alarms {
  readonly #set = new Map<string, { now: boolean; later: number }>();

  set(sid: string, at: number, now: number): void {
    const alarm = this.#set.get(sid) ?? { now: false, later: Infinity };
    if (at <= now) alarm.now = true;
    else {
      alarm.now ||= alarm.later <= now;
      alarm.later = alarm.later <= now ? at : Math.min(alarm.later, at);
    }
    this.#set.set(sid, alarm);
  }

  ringsAt(sid: string, restedAt: number): number {
    const alarm = this.#set.get(sid);
    return alarm ? Math.max(restedAt + LEAST_PAUSE, alarm.now ? 0 : alarm.later) : Infinity;
  }

  /** Answers whether it had rung. One for a later time stays. */
  silence(sid: string, now: number): boolean {
    const alarm = this.#set.get(sid);
    if (!alarm) return false;
    this.#set.set(sid, { now: false, later: alarm.later <= now ? Infinity : alarm.later });
    return alarm.now || alarm.later <= now;
  }
}
