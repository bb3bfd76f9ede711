import type { RunView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { pathOf } from "../../api/client.ts";
import { words } from "../../i18n/words.ts";
import { unlessGone, useLive } from "../../live/use-live.ts";
import { ConfirmButton } from "../../parts/buttons.tsx";
import { Card } from "../../parts/card.tsx";
import { Facts } from "../../parts/facts.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { Heading } from "../../parts/heading.tsx";
import { JsonText } from "../../parts/json-text.tsx";
import { StateBadge } from "../../parts/state-badge.tsx";
import { Instant } from "../../parts/time.tsx";
import { useMay } from "../../shell/me.ts";
import { link } from "../../shell/route.ts";
import { Level } from "./level.tsx";
import { BatchLink, RunDuration } from "./runs.tsx";
import * as sources from "./sources.ts";
import { StartButton } from "./start-button.tsx";
import { t } from "./texts.ts";

function Actions({ run }: { run: RunView }): VNode {
  const { id, state, steps } = run;
  const isStuck = Object.values(steps).some(
    (step) =>
      step.state === "broken" ||
      step.state === "cancelled" ||
      (step.counts && step.counts.broken + step.counts.cancelled > 0),
  );
  return (
    <div class="buttons">
      {state !== "succeeded" && (state !== "running" || isStuck) && (
        <ConfirmButton
          label={words.resume}
          primary
          title={t.resumeTitle(id)}
          confirm={t.resumeRun}
          change={(api) => api.send("POST", pathOf("/runs", id, "resume"))}
        >
          <p>{t.resumeMeans}</p>
        </ConfirmButton>
      )}
      {state !== "running" && <StartButton flow={run.flow} like={run} />}
      {(state === "running" || state === "broken") && (
        <ConfirmButton
          label={words.cancel}
          title={t.cancelTitle(id)}
          confirm={t.cancelRun}
          destructive
          change={(api) => api.send("POST", pathOf("/runs", id, "cancel"))}
        >
          <p>{t.cancelMeans}</p>
        </ConfirmButton>
      )}
    </div>
  );
}

function Details({ run }: { run: RunView }): VNode {
  const { id, rule, deadlineAt, endedAt, parameters } = run;
  return (
    <div class="stack">
      <Card title={words.details} aside={<a href={link("jobs", { run: id })}>{t.itsJobs}</a>}>
        <Facts
          of={[
            [t.batch, <BatchLink id={run.batchId} name={run.batchKey} />],
            [t.revision, run.revisionId],
            [words.version, run.version],
            [words.rule, rule && <a href={link("rules", rule)}>{rule}</a>],
            [words.created, <Instant at={run.createdAt} />],
            [t.deadline, deadlineAt && <Instant at={deadlineAt} />],
            [t.ended, endedAt && <Instant at={endedAt} />],
            [words.duration, <RunDuration run={run} />],
          ]}
        />
      </Card>
      {parameters && Object.keys(parameters).length > 0 && (
        <Card title={t.parameters}>
          <JsonText value={parameters} />
        </Card>
      )}
    </div>
  );
}

/** `step` is the way down to the one in view: `report/print`, or `load/3` for an item. */
export function RunPage({ flow, id, step }: { flow: string; id: string; step?: string }): VNode {
  const operates = useMay("operate");
  const loaded = useLive(sources.run(id));
  const run = unlessGone(loaded);
  return (
    <>
      <Heading
        title={`${words.run} ${id}`}
        within={{ label: run?.flow ?? flow, href: link("flows", run?.flow ?? flow) }}
      >
        {run && <StateBadge state={run.state} />}
        {run && operates && <Actions run={run} />}
      </Heading>
      <LoadStatus of={loaded} />
      {run?.error && <p class="notice broken">{run.error.message}</p>}
      {run && (
        <Level
          run={run}
          title={t.steps}
          steps={Object.values(run.steps)}
          counts={run.counts}
          above={[]}
          chosen={step?.split("/") ?? []}
          aside={<Details run={run} />}
        />
      )}
    </>
  );
}
