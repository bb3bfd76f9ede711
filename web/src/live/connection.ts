import mitt, { type Emitter } from "mitt";
import { createContext } from "preact";
import { useContext, useEffect, useMemo, useState } from "preact/hooks";
import type { Api } from "../api/client.ts";
import { followEvents, type ServerEvent } from "./events.ts";

export type Liveness = { kind: "connecting" } | { kind: "live" } | { kind: "stale"; since: string };

type Signals = {
  event: ServerEvent;
  /** All that is shown may be out of date: the stream has just connected, or the user has changed something. */
  outdated: undefined;
  /** A request got no answer, so a quiet stream cannot be trusted either. */
  unreachable: undefined;
};

export interface Connection {
  api: Api;
  signals: Emitter<Signals>;
}

export const ConnectionContext = createContext<Connection | undefined>(undefined);

export function useConnection(): Connection {
  const connection = useContext(ConnectionContext);
  if (!connection) throw new Error("useConnection needs a ConnectionContext above it");
  return connection;
}

/** Holds the page's one event stream, if the role is `allowed` one. Without it, the page has only its slow poll. */
export function useEventStream(api: Api, allowed: boolean): { connection: Connection; liveness: Liveness } {
  const connection = useMemo(() => ({ api, signals: mitt<Signals>() }), [api]);
  const [liveness, setLiveness] = useState<Liveness>({ kind: "connecting" });

  useEffect(() => {
    if (!allowed) return;
    const { api, signals } = connection;
    let stop: (() => void) | undefined;
    let live = false;

    function onEvent(event: ServerEvent): void {
      if (event.name === "ready") {
        live = true;
        setLiveness({ kind: "live" });
        signals.emit("outdated");
      } else signals.emit("event", event);
    }

    function onLost(): void {
      live = false;
      setLiveness((was) => (was.kind === "stale" ? was : { kind: "stale", since: new Date().toISOString() }));
    }

    // A browser keeps six connections to a host, so the streams of hidden tabs would starve the visible one.
    function restart(): void {
      stop?.();
      stop = document.hidden ? undefined : followEvents(api, onEvent, onLost);
    }

    signals.on("unreachable", () => {
      if (live) restart();
      onLost();
    });
    document.addEventListener("visibilitychange", restart);
    restart();
    return () => {
      signals.off("unreachable");
      document.removeEventListener("visibilitychange", restart);
      stop?.();
    };
  }, [connection, allowed]);

  return { connection, liveness };
}
