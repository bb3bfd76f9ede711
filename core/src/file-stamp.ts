import { statSync } from "node:fs";

/** Differs once a file has been written, replaced, made or removed. */
export function fileStamp(path: string): string {
  try {
    const { mtimeMs, ctimeMs, size, ino } = statSync(path);
    return [mtimeMs, ctimeMs, size, ino].join();
  } catch (error) {
    return String((error as NodeJS.ErrnoException).code);
  }
}
