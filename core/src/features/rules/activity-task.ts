import { z } from "zod";
import { Priority } from "../../kernel/jobs/priority.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import type { TaskKind } from "./seams.ts";

export const ActivityTask = z.strictObject({
  activity: z.string().describe("The one to run"),
  input: z.unknown().optional().describe("Strings that begin with `=` are JSONata over the occurrence"),
  queue: z.string().optional().describe("Absent: the activity's own queue if it has one, else `standard`"),
  context: z.string().optional().describe("Absent: that of the queue"),
  priority: Priority.optional().describe("Higher runs first. Absent: 0"),
});

export function activityTask({ tasks }: Kernel): TaskKind<z.output<typeof ActivityTask>> {
  return {
    field: "activity",
    schema: ActivityTask,
    prepare: (task) => tasks.prepare(task),
    check: (task, later) => tasks.check(task, later),
    jobOf: (task, { terms, data }) => tasks.jobOf(task, terms, data),
  };
}
