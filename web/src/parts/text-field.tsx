import type { VNode } from "preact";

interface Props {
  label: string;
  value: string;
  /** Makes it a password's field. */
  password?: "current" | "new";
  required?: boolean;
  placeholder?: string;
  onValue(value: string): void;
}

export function TextField({ label, password, onValue, ...rest }: Props): VNode {
  const onInput = (event: Event): void => onValue((event.currentTarget as HTMLInputElement).value);
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: both branches are controls
    <label class="field">
      {label}
      {password ? (
        <input {...rest} type="password" autocomplete={`${password}-password`} onInput={onInput} />
      ) : (
        <input {...rest} type="text" autocomplete="off" onInput={onInput} />
      )}
    </label>
  );
}
