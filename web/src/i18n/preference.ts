import { useEffect, useState } from "preact/hooks";

export interface Preference<Value> {
  get(): Value;
  set(value: Value): void;
}

const listeners = new Set<() => void>();

/** A choice that this browser remembers. Nothing is stored until the user makes one. */
export function preference<Value extends string>(
  name: string,
  values: readonly Value[],
  initial: Value,
): Preference<Value> {
  const key = `millrace.${name}`;
  let current = values.find((value) => value === globalThis.localStorage?.getItem(key)) ?? initial;
  return {
    get: () => current,
    set(value) {
      current = value;
      for (const listener of listeners) listener();
      localStorage.setItem(key, value);
    },
  };
}

/** Draws the component, and so all below it, again when a preference changes. */
export function usePreferences(): void {
  const [, setChanges] = useState(0);
  useEffect(() => {
    const listener = (): void => setChanges((changes) => changes + 1);
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }, []);
}
