import type { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import type { RunningJob } from "../../../runner/thread/job.ts";

const LONGEST_LINE = 4000;
/** A program that writes faster is made to wait, so that a flood costs little CPU. */
const CHARACTERS_A_MILLISECOND = 4000;
const DONE = "::done";

export interface Output {
  ended: Promise<unknown>;
  /** Stops reading, and answers with the last line. */
  close(): string;
}

/** Passes a program's lines on to the job's log and progress. Any output at all is a sign of life. */
export function followOutput({ stdout, stderr }: { stdout: Readable; stderr: Readable }, job: RunningJob): Output {
  let last = "";
  let done = false;

  async function follow(stream: Readable, level: "info" | "warn"): Promise<void> {
    let unfinished = "";
    const pass = (whole: string): void => {
      const line = whole.slice(0, LONGEST_LINE).trimEnd();
      if (line === "") return;
      job.log[level](line);
      if (line !== DONE) last = line;
      // Apart from the log, which drops lines that come too fast.
      else if (!done) job.call("services.done").catch(() => "the job has ended");
      done ||= line === DONE;
    };
    for await (const text of stream.setEncoding("utf8") as AsyncIterable<string>) {
      const lines = (unfinished + text).split(/[\r\n]/);
      unfinished = (lines.pop() as string).slice(0, LONGEST_LINE);
      for (const line of lines) pass(line);
      job.progress((DONE.startsWith(unfinished) ? last : unfinished).slice(0, 500));
      if (text.length >= CHARACTERS_A_MILLISECOND) await setTimeout(text.length / CHARACTERS_A_MILLISECOND);
    }
    pass(unfinished);
  }

  return {
    ended: Promise.allSettled([follow(stdout, "info"), follow(stderr, "warn")]),
    close() {
      stdout.destroy();
      stderr.destroy();
      return last;
    },
  };
}
