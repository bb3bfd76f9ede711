import type { VNode } from "preact";
import { useId, useState } from "preact/hooks";
import type { Api } from "../api/client.ts";
import { useConnection } from "../live/connection.ts";
import type { ControlAttributes } from "./labelled.tsx";

interface Props extends Partial<ControlAttributes> {
  value: string;
  placeholder?: string;
  suggest?(api: Api): Promise<string[]>;
  onText(text: string): void;
}

export function SuggestingInput({ suggest, onText, ...attributes }: Props): VNode {
  const { api } = useConnection();
  const list = useId();
  const [names, setNames] = useState<string[]>([]);
  return (
    <>
      <input
        {...attributes}
        list={suggest && list}
        autocomplete="off"
        spellcheck={false}
        // The field works without suggestions, and the frame tells of a node that is away.
        onFocus={() => suggest?.(api).then(setNames, () => setNames([]))}
        onInput={(event) => onText(event.currentTarget.value)}
      />
      {suggest && (
        <datalist id={list}>
          {names.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      )}
    </>
  );
}

/** Suggests the names in a list of the API. */
export const namesAt =
  (path: string) =>
  async (api: Api): Promise<string[]> =>
    (await api.all<{ name: string }>(path)).map(({ name }) => name).sort();
