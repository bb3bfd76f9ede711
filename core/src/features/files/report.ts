import { basename } from "node:path";
import type { SectionReport } from "../rules/index.ts";
import type { FileReport } from "./store/cycles.ts";
import { listed, shown } from "./wording.ts";

export function reportOf({ missing, awaited, resent, broken, unfinished }: FileReport): SectionReport {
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
  if (broken.count > 0) {
    const jobs = `${broken.count === 1 ? "job" : "jobs"} ${listed(broken.jobIds.map(String), broken.count, ", ")}`;
    warnings.push(
      `The files of the broken ${jobs} have not been processed. Retry the job, correct a file, or delete their entries among the rule's files.`,
    );
  }
  if (unfinished) {
    const { jobId, finisher, error } = unfinished;
    warnings.push(`The files of job ${jobId} could not be copied or deleted (job ${finisher}): ${error}`);
  }
  return { error: missing, awaited, warnings };
}
