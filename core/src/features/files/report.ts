import { basename } from "node:path";
import type { SectionReport } from "../rules/index.ts";
import { listed, shown } from "./sets.ts";
import type { FileReport } from "./store/cycles.ts";

export function reportOf({ missing, awaited, resent, unfinished }: FileReport): SectionReport {
  const warnings: string[] = [];
  if (resent.count > 0) {
    const names = listed(
      resent.paths.map((path) => shown(basename(path))),
      resent.count,
    );
    warnings.push(
      `Already processed, and sent again with identical content: ${names}. To run such a file, delete its entry among the rule's files.`,
    );
  }
  if (unfinished) {
    const { jobId, finisher, error } = unfinished;
    warnings.push(`The files of job ${jobId} could not be copied or deleted (job ${finisher}): ${error}`);
  }
  return { error: missing, awaited, warnings };
}
