import type { ErrorGroup } from "@millrace/sdk/api";
import { iso } from "../../kernel/iso.ts";
import type { BrokenJob } from "./queries.ts";

const LONGEST_MESSAGE = 300;

/** The first line of the message in an error's JSON, which may have been cut short. */
export function firstLineOf(error: string | null): string {
  const escaped = /"message":"((?:[^"\\]|\\[^u]|\\u\w{4})*)/.exec(error ?? "")?.[1] ?? "";
  return (JSON.parse(`"${escaped}"`) as string).trim().split("\n", 1)[0]?.slice(0, LONGEST_MESSAGE) ?? "";
}

const BEFORE_A_STATUS = /\b(?:http|status|code|answered|returned)\W{1,3}$/i;

/** A message less the numbers and ids in which one fault differs from job to job. An HTTP status tells faults apart. */
const patternOf = (message: string): string =>
  message.replace(/[\w-]+/g, (word, at) => {
    const status = /^[3-5]\d\d$/.test(word) && BEFORE_A_STATUS.test(message.slice(0, at));
    return status || !/\d/.test(word) ? word : "#";
  });

/** `jobs` has the newest first. */
export function groupByError(jobs: BrokenJob[]): ErrorGroup[] {
  const groups = new Map<string, ErrorGroup>();
  for (const { id, activity, error, endedAt } of jobs) {
    const message = firstLineOf(error);
    const key = `${activity} ${patternOf(message)}`;
    const lastAt = iso(endedAt ?? 0);
    const group = groups.get(key) ?? { activity, message, varied: false, ids: [], lastAt };
    group.ids.push(String(id));
    group.varied ||= message !== group.message;
    if (lastAt > group.lastAt) group.lastAt = lastAt;
    groups.set(key, group);
  }
  return [...groups.values()].sort((a, b) => b.ids.length - a.ids.length);
}
