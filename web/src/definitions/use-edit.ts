import type { DefinitionView } from "@millrace/sdk/api";
import { useEffect, useState } from "preact/hooks";
import { type Connection, useConnection } from "../live/connection.ts";

/** Changes that are not saved yet. */
export interface Edit {
  /** The saved version that they were made to. A new definition has none. */
  base?: DefinitionView;
  name: string;
  spec: unknown;
}

/** In memory only, and for one sign-in: a draft may hold a secret. */
const drafts = new WeakMap<Connection, Map<string, Edit>>();

/** An edit outlives a look at another page, and the browser asks before it closes the tab on one. */
export function useEdit(key: string): [Edit | undefined, (edit?: Edit) => void] {
  const connection = useConnection();
  const kept = drafts.get(connection) ?? new Map<string, Edit>();
  drafts.set(connection, kept);
  const [edit, setEdit] = useState(kept.get(key));
  const unsaved = edit !== undefined;
  useEffect(() => {
    if (!unsaved) return;
    const ask = (event: Event): void => event.preventDefault();
    addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  }, [unsaved]);
  function change(next?: Edit): void {
    if (next) kept.set(key, next);
    else kept.delete(key);
    setEdit(next);
  }
  return [edit, change];
}
