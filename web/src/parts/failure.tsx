import type { VNode } from "preact";
import { Unreachable } from "../api/client.ts";
import { translate } from "../i18n/texts.ts";
import type { Loaded } from "../live/use-live.ts";

export function Failure({ error }: { error?: Error }): VNode | null {
  if (!error) return null;
  return (
    <p class="notice broken" role="alert">
      {error.message}
    </p>
  );
}

/** Why a value is missing or old. The frame tells of a lost connection, once for the whole page. */
export function LoadStatus({ of: { value, error } }: { of: Loaded<unknown> }): VNode | null {
  if (error && !(error instanceof Unreachable)) return <Failure error={error} />;
  return value === undefined ? <p class="empty">{translate(["Loading…", "Načítání…", "Načítava sa…"])}</p> : null;
}
