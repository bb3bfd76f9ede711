import { useEffect, useRef, useState } from "preact/hooks";
import { type Api, refusedWith, Unreachable } from "../api/client.ts";
import { useConnection } from "./connection.ts";
import type { ServerEvent } from "./events.ts";
import { createPacer } from "./pacer.ts";

/** Asking now and then also finds a connection that died without closing. */
const SLOW_POLL = 10_000;

export interface Source<Value> {
  /** Names the value. Under a new key the old value is dropped, and the new one loaded. */
  key: string;
  load(api: Api): Promise<Value>;
  changedBy?(event: ServerEvent): boolean;
  /** Load it every second: it changes with no event, as a running job's log does. */
  restless?: boolean;
  /** The least milliseconds between two loads, for one that costs the node more than most. The default is 1000. */
  rest?: number;
  /** Keep what has been loaded. */
  held?: boolean;
}

/** The last value that loaded, and the error if the last try failed. */
export interface Loaded<Value> {
  value?: Value;
  error?: Error;
}

/** A value from the API that keeps itself current. */
export function useLive<Value>(source: Source<Value>): Loaded<Value> {
  const { api, signals } = useConnection();
  const { key, restless, held } = source;
  const [loaded, setLoaded] = useState<Loaded<Value> & { key?: string }>({});
  const current = loaded.key === key ? loaded : {};
  const resting = Boolean(held) && current.value !== undefined;
  const latest = useRef(source);
  latest.current = source;

  useEffect(() => {
    if (resting) return;
    let wanted = true;
    const pacer = createPacer(async () => {
      try {
        const value = await latest.current.load(api);
        if (wanted) setLoaded({ key, value });
      } catch (error) {
        if (!wanted) return;
        if (error instanceof Unreachable) signals.emit("unreachable");
        setLoaded((was) => ({ key, value: was.key === key ? was.value : undefined, error: error as Error }));
      }
    }, latest.current.rest);
    const onEvent = (event: ServerEvent): void => {
      if (latest.current.changedBy?.(event)) pacer.request();
    };
    const poll = setInterval(() => document.hidden || pacer.request(), restless ? 500 : SLOW_POLL);
    signals.on("event", onEvent);
    signals.on("outdated", pacer.hurry);
    pacer.request();
    return () => {
      wanted = false;
      pacer.stop();
      clearInterval(poll);
      signals.off("event", onEvent);
      signals.off("outdated", pacer.hurry);
    };
  }, [api, signals, key, restless, resting]);

  return current;
}

/** For a view that has nothing to load yet, since a hook cannot be left out. */
export const NOTHING: Source<undefined> = { key: "", load: async () => undefined };

/** The value, unless the thing has been deleted since it was loaded. */
export const unlessGone = <Value>({ value, error }: Loaded<Value>): Value | undefined =>
  refusedWith(error, 404) ? undefined : value;
