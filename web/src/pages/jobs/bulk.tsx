import type { JobState } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { type Api, type Query, refusedWith } from "../../api/client.ts";
import { formatCount } from "../../i18n/format.ts";
import { words } from "../../i18n/words.ts";
import * as sources from "../../live/sources.ts";
import { ActionDialog } from "../../parts/dialog.tsx";
import { MEANINGS, RESULTS, t } from "./texts.ts";

export type BulkAction = "retry" | "cancel" | "remove";

/** The states that each action takes. */
export const BULK_STATES: Record<BulkAction, JobState[]> = {
  retry: ["broken", "cancelled"],
  cancel: ["scheduled", "queued", "running", "broken"],
  remove: ["succeeded", "broken", "cancelled"],
};

export type BulkRequest = { action: BulkAction } & (
  | { ids: string[] }
  | { state: JobState; filter: Query; count: number; partial: boolean }
);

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
const ASK_EVERY = 500;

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

/** The node does it in one call. How far it has come shows in how many are left. */
async function actOnAll({ api, action, onDone }: Run, state: JobState, filter: Query, total: number): Promise<Outcome> {
  let working = true;
  async function watch(): Promise<void> {
    if (!working) return;
    // A count that fails only leaves the bar where it is; the change itself reports its failure.
    const left = await sources
      .jobCounts(filter)
      .load(api)
      .catch(() => undefined);
    if (left) onDone(total - left.counts[state]);
    setTimeout(watch, ASK_EVERY);
  }
  setTimeout(watch, ASK_EVERY);
  try {
    return { ...(await api.send<{ count: number }>("POST", `/jobs/${action}`, { ...filter, state })), passedOver: 0 };
  } finally {
    working = false;
  }
}

function BulkDialog({
  request,
  onOutcome,
  onClose,
}: {
  request: BulkRequest;
  onOutcome(outcome: Outcome): void;
  onClose(): void;
}): VNode {
  const { action } = request;
  const total = "ids" in request ? request.ids.length : request.count;
  const [done, setDone] = useState<number>();
  const closed = useMemo(() => new AbortController(), []);
  useEffect(() => () => closed.abort(), [closed]);

  async function change(api: Api): Promise<void> {
    const run = {
      api,
      action,
      stop: closed.signal,
      onDone: (count: number) => setDone((was = 0) => Math.max(was, count)),
    };
    setDone(0);
    onOutcome(
      await ("ids" in request ? actOnEach(run, request.ids) : actOnAll(run, request.state, request.filter, total)),
    );
  }

  const title =
    "partial" in request && request.partial ? t.onAtLeast(words[action], total) : t.onSome(words[action], total);
  return (
    <ActionDialog
      title={`${title}?`}
      confirm={title}
      destructive={action !== "retry"}
      change={change}
      onClose={onClose}
    >
      <p>{MEANINGS[action]}</p>
      {done !== undefined && (
        <div>
          <progress aria-label={t.progress} value={done} max={total} />
          <p class="quiet">{words.partOf(formatCount(done), formatCount(total))}</p>
        </div>
      )}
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
            setLast({ ...outcome, action: request.action });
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
