import { useEffect, useState } from "preact/hooks";
import type { Api } from "../api/client.ts";
import { useConnection } from "./connection.ts";
import type { Loaded } from "./use-live.ts";

const PAUSE_IN_TYPING = 300;

/**
 * What the node makes of a draft. It is asked once `key` has stopped changing, and again `every` so many milliseconds;
 * with no key, it is not. The last answer stays until the next, and `stale` says that it is of an earlier draft.
 */
export function usePreview<Value>(
  key: string | undefined,
  load: (api: Api) => Promise<Value>,
  every?: number,
): Loaded<Value> & { stale: boolean } {
  const { api } = useConnection();
  const [answer, setAnswer] = useState<Loaded<Value> & { key?: string }>({});
  useEffect(() => {
    if (key === undefined) return;
    let wanted = true;
    async function ask(): Promise<void> {
      const loaded = await load(api).then(
        (value) => ({ value }),
        (error: Error) => ({ error }),
      );
      if (!wanted) return;
      setAnswer({ ...loaded, key });
      if (every && "value" in loaded) timer = setTimeout(again, every);
    }
    function again(): void {
      if (document.hidden) timer = setTimeout(again, every);
      else ask();
    }
    let timer = setTimeout(ask, answer.key === undefined ? 0 : PAUSE_IN_TYPING);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [api, key]);
  return key === undefined ? { stale: false } : { ...answer, stale: answer.key !== key };
}
