import type { JobState } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { type Api, type Query, refusedWith } from "../../api/client.ts";
import { words } from "../../i18n/words.ts";
import * as sources from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { ActionDialog } from "../../parts/dialog.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { ProgressBar } from "../../parts/progress-bar.tsx";
import { MEANINGS, RESULTS, t } from "./texts.ts";

export type BulkAction = "retry" | "cancel" | "remove";

/** The states that each action takes. */
export const BULK_STATES: Record<BulkAction, JobState[]> = {
  retry: ["broken", "cancelled"],
  cancel: ["scheduled", "queued", "running", "broken"],
  remove: ["succeeded", "broken", "cancelled"],
};

export type BulkRequest = { action: BulkAction } & ({ ids: string[] } | { filter: Query & { state: JobState } });

interface Outcome {
  count: number;
  passedOver: number;
}

interface Run {
  api: Api;
  action: BulkAction;
  onDone(count: number): void;
  /** The dialog has been closed. */
  stop: AbortSignal;
}

/** A browser keeps six connections to a host, and the page needs two. */
const AT_ONCE = 4;

async function actOnEach({ api, action, onDone, stop }: Run, ids: string[]): Promise<Outcome> {
  // The oldest first, so that they run in their old order.
  const left = ids.toSorted((a, b) => Number(b) - Number(a));
  const outcome = { count: 0, passedOver: 0 };
  async function work(): Promise<void> {
    for (let id = left.pop(); id && !stop.aborted; id = left.pop()) {
      try {
        await (action === "remove"
          ? api.send("DELETE", sources.jobPath(id))
          : api.send("POST", `${sources.jobPath(id)}/${action}`));
        outcome.count++;
      } catch (error) {
        if (!refusedWith(error, 409) && !refusedWith(error, 404)) {
          left.length = 0;
          throw error;
        }
        outcome.passedOver++;
      }
      onDone(outcome.count + outcome.passedOver);
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return outcome;
}

/** More than this go to the service `deferred`, which carries on without the page and across restarts. */
export const MOST_IN_ONE_CALL = 5000;

interface Props {
  request: BulkRequest;
  /** A change that goes on in the background has none yet. */
  onOutcome(outcome?: Outcome): void;
  onClose(): void;
}

function BulkDialog({ request, onOutcome, onClose }: Props): VNode {
  const { action } = request;
  const counted = useLive<{ count: number }>({
    key: "count",
    load: async (api) =>
      "ids" in request ? { count: request.ids.length } : api.send("POST", "/deferred/count", request),
    held: true,
  });
  const total = counted.value?.count;
  const [done, setDone] = useState<number>();
  const closed = useMemo(() => new AbortController(), []);
  useEffect(() => () => closed.abort(), [closed]);
  if (total === undefined) return <LoadStatus of={counted} />;
  const long = "filter" in request && total > MOST_IN_ONE_CALL;

  async function change(api: Api): Promise<void> {
    if (long) return api.send("POST", "/deferred", request).then(() => onOutcome());
    setDone(0);
    if ("ids" in request)
      return onOutcome(await actOnEach({ api, action, stop: closed.signal, onDone: setDone }, request.ids));
    onOutcome({ ...(await api.send<{ count: number }>("POST", `/jobs/${action}`, request.filter)), passedOver: 0 });
  }

  const title = t.onSome(words[action], total);
  return (
    <ActionDialog
      title={`${title}?`}
      confirm={title}
      destructive={action !== "retry"}
      change={change}
      onClose={onClose}
    >
      <p>
        {MEANINGS[action]} {long && t.inBackground}
      </p>
      {done !== undefined && <ProgressBar label={words.progress} done={done} total={total} />}
    </ActionDialog>
  );
}

/** Asks before an action on many jobs, shows its progress and says what came of it, all in `view`. */
export function useBulk(onEnd?: () => void): { ask(request: BulkRequest): void; view: VNode } {
  const [request, ask] = useState<BulkRequest>();
  const [last, setLast] = useState<Outcome & { action: BulkAction }>();
  const view = (
    <>
      {request && (
        <BulkDialog
          request={request}
          onOutcome={(outcome) => {
            setLast(outcome && { ...outcome, action: request.action });
            onEnd?.();
          }}
          onClose={() => ask(undefined)}
        />
      )}
      {last && !request && (
        <p class="notice succeeded" role="alert">
          {RESULTS[last.action](last.count)} {last.passedOver > 0 && t.passedOver(last.passedOver)}
        </p>
      )}
    </>
  );
  return { ask, view };
}
