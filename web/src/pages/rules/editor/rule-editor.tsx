import type { RuleView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { DefinitionEditor } from "../../../definitions/editor.tsx";
import { namesAt } from "../../../forms/suggesting-input.tsx";
import { monthLabels, weekdayLabels } from "../../../i18n/days.ts";
import { words } from "../../../i18n/words.ts";
import { START_WIDGETS, startHints, startLabels } from "../../flows/start-fields.tsx";
import { TaskInput } from "../../flows/task-input.tsx";
import * as files from "../files-texts.ts";
import * as sources from "../sources.ts";
import { CalendarsInput } from "./calendars-input.tsx";
import { FilesInput } from "./files-input.tsx";
import { FilesPreview } from "./files-preview.tsx";
import { ScheduleInput } from "./schedule-input.tsx";
import { SavedRule, SchedulePreview } from "./schedule-preview.tsx";
import { hints, labels, t } from "./texts.ts";
import "./editor.css";

const INITIAL = { schedule: { type: "daily", from: "08:00" }, task: { activity: "" } };

export default function RuleEditor({ name, saved }: { name: string; saved?: RuleView }): VNode {
  return (
    <SavedRule.Provider value={saved}>
      <div class="named-panels">
        <DefinitionEditor
          kind="rule"
          name={name}
          initial={INITIAL}
          labels={{
            ...startLabels,
            ...labels,
            ...files.labels,
            ...weekdayLabels("weekdays"),
            ...monthLabels("months"),
          }}
          hints={{ ...startHints, ...hints, ...files.hints }}
          widgets={{
            ...START_WIDGETS,
            schedule: ScheduleInput,
            files: FilesInput,
            calendars: CalendarsInput,
            "task.input": TaskInput,
          }}
          suggestions={{
            flow: namesAt("/flows"),
            profile: namesAt("/profiles"),
            group: async (api) => [...new Set((await sources.rules.load(api)).flatMap(({ spec }) => spec.group ?? []))],
          }}
          panels={[
            { title: words.general, fields: ["description", "group", "enabled", "confirm"] },
            {
              title: words.schedule,
              fields: ["schedule", "calendars", "timeZone", "validFrom", "validTo"],
              Aside: SchedulePreview,
            },
            { title: files.t.files, fields: ["files"], Aside: FilesPreview },
            { title: t.task, fields: ["task"] },
            { title: t.policies, fields: ["cycle", "overdue", "overlap", "nodeType", "runsOn", "expectSuccessEvery"] },
            { title: words.extensions, fields: ["extensions"] },
          ]}
        />
      </div>
    </SavedRule.Provider>
  );
}
