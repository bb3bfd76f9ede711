import type { Write } from "../../store/write.ts";

export const WAKE = "wake ";

/** As `Services.wake`, for a write of the store: it takes effect with the commit. */
export function wakeService(write: Write, sid: string): void {
  write.notify({ type: "changed", what: WAKE + sid });
}
