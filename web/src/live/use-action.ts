import { useState } from "preact/hooks";
import { type Api, refusedWith } from "../api/client.ts";
import { useConnection } from "./connection.ts";

export interface Action {
  /** Does nothing while an earlier run is under way, so that a double click acts once. */
  run(change: (api: Api) => Promise<unknown>): Promise<void>;
  busy: boolean;
  error?: Error;
}

/** A change that the user asks for. The page is brought up to date as soon as it is done. */
export function useAction(): Action {
  const { api, signals } = useConnection();
  const [status, setStatus] = useState<Omit<Action, "run">>({ busy: false });

  async function run(change: (api: Api) => Promise<unknown>): Promise<void> {
    if (status.busy) return;
    const page = location.hash;
    setStatus({ busy: true });
    try {
      await change(api);
      setStatus({ busy: false });
      // A change that left its page may have removed what that page would ask for.
      if (location.hash === page) signals.emit("outdated");
    } catch (error) {
      if (refusedWith(error, 412)) signals.emit("outdated");
      setStatus({ busy: false, error: error as Error });
    }
  }

  return { run, ...status };
}
