import type { VNode } from "preact";
import { words } from "../i18n/words.ts";

interface Props {
  label: string;
  names: string[];
  value?: string;
  /** The empty text is all of them. */
  onChoice(name: string): void;
}

export function NameFilter({ label, names, value = "", onChoice }: Props): VNode {
  // A link may name something that is gone, while its records are still kept.
  const offered = [...new Set([...names, value])].filter(Boolean).sort();
  return (
    <label class="field">
      {label}
      <select value={value} onChange={(event) => onChoice(event.currentTarget.value)}>
        <option value="">{words.all}</option>
        {offered.map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
