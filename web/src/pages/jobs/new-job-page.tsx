import type { Accepted, ActivityView, JobView } from "@millrace/sdk/api";
import type { Fields } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Api } from "../../api/client.ts";
import { bodySchema } from "../../api/openapi.ts";
import { withUsualFields } from "../../definitions/usual-fields.ts";
import { faultsOf } from "../../forms/form-context.ts";
import { InstantInput } from "../../forms/instant-input.tsx";
import { Properties } from "../../forms/object-input.tsx";
import { type Schema, withField } from "../../forms/schema.ts";
import { SchemaForm, ValueForm } from "../../forms/schema-form.tsx";
import { blankOf } from "../../forms/shape.ts";
import { namesAt } from "../../forms/suggesting-input.tsx";
import { words } from "../../i18n/words.ts";
import * as sources from "../../live/sources.ts";
import { useAction } from "../../live/use-action.ts";
import { useLive } from "../../live/use-live.ts";
import { Card } from "../../parts/card.tsx";
import { Failure, LoadStatus } from "../../parts/failure.tsx";
import { Heading, listOf } from "../../parts/heading.tsx";
import { TextField } from "../../parts/text-field.tsx";
import { useMay, useMe } from "../../shell/me.ts";
import { link, type Route } from "../../shell/route.ts";
import { hints, labels, t } from "./texts.ts";

const blankInput = (activity?: ActivityView): unknown =>
  activity?.input ? blankOf(activity.input, activity.input) : {};

interface Props {
  /** A trigger is not told which there are. */
  activities?: ActivityView[];
  schema: Schema;
  initial: Fields;
}

function JobForm({ activities, schema, initial }: Props): VNode {
  const me = useMe();
  const starting = useAction();
  const find = (name: unknown): ActivityView | undefined => activities?.find((each) => each.name === name);
  const [request, setRequest] = useState<Fields>(() => ({ input: blankInput(find(initial.activity)), ...initial }));
  const name = String(request.activity ?? "");
  const activity = find(name);
  const options = withUsualFields({ labels, hints, widgets: { runAt: InstantInput } });
  const setOptions = (changed: unknown): void => setRequest(changed as Fields);

  function submit(event: Event): void {
    event.preventDefault();
    starting.run(async (api) => location.assign(link("jobs", (await api.send<Accepted>("POST", "/jobs", request)).id)));
  }

  return (
    <form class="split" onSubmit={submit}>
      <div class="card padded stack">
        {activities ? (
          <div class="field">
            <label for="activity">{words.activity}</label>
            <select
              id="activity"
              required
              value={name}
              onChange={({ currentTarget: { value } }) =>
                setRequest({ ...request, activity: value, input: blankInput(find(value)) })
              }
            >
              <option value="">–</option>
              {activities.toSorted(sources.byName).map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </select>
            <small class="quiet">{activity ? activity.description : t.chooseActivity}</small>
          </div>
        ) : (
          <TextField
            label={words.activity}
            required
            value={name}
            placeholder={me.activities.join(", ")}
            onValue={(activity) => setRequest({ ...request, activity })}
          />
        )}
        {(activity || !activities) && (
          <ValueForm
            key={activity?.name}
            label={words.input}
            schema={activity?.input}
            value={request.input}
            onChange={(input) => setRequest(withField(request, "input", input))}
            faults={faultsOf(starting.error, "input")}
          />
        )}
        <Failure error={starting.error} />
        <div class="buttons">
          <button type="submit" class="primary" aria-busy={starting.busy}>
            {t.startJob}
          </button>
        </div>
      </div>
      <Card title={t.options}>
        <div class="padded">
          <SchemaForm
            {...options}
            suggestions={activities && { queue: namesAt("/queues") }}
            schema={schema}
            value={request}
            onChange={setOptions}
            faults={faultsOf(starting.error)}
          >
            <Properties
              schema={schema}
              path={[]}
              except={["activity", "input"]}
              value={request}
              onChange={setOptions}
            />
          </SchemaForm>
        </div>
      </Card>
    </form>
  );
}

/** `?activity=` picks the activity, and `?like=` copies a job. */
export default function NewJobPage({ query: { activity, like } }: Pick<Route, "query">): VNode {
  const watches = useMay("watch");
  async function load(api: Api): Promise<Props> {
    const [activities, schema, job] = await Promise.all([
      watches ? sources.activities.load(api) : undefined,
      bodySchema("enqueueJob").load(api),
      like ? api.get<JobView>(sources.jobPath(like)) : undefined,
    ]);
    return {
      activities,
      schema,
      initial: job
        ? {
            activity: job.activity,
            input: job.input,
            queue: job.queue,
            context: job.context === "system" ? undefined : job.context,
          }
        : { activity },
    };
  }
  const key = `${activity} ${like}`;
  const loaded = useLive({ key, load, held: true });
  return (
    <>
      <Heading title={t.start} within={listOf("jobs")} />
      <LoadStatus of={loaded} />
      {loaded.value && <JobForm key={key} {...loaded.value} />}
    </>
  );
}
