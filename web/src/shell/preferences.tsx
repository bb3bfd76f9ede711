import type { VNode } from "preact";
import { type Language, language } from "../i18n/language.ts";
import { type Preference, preference } from "../i18n/preference.ts";
import { t } from "./texts.ts";

export const theme = preference("theme", ["system", "light", "dark"], "system");

/** Each in itself, so that a reader finds its own whichever is on show. */
const LANGUAGE_NAMES: Record<Language, string> = { en: "English", cs: "Čeština", sk: "Slovenčina" };

function Choice<Value extends string>({
  label,
  of,
  names,
}: {
  label: string;
  of: Preference<Value>;
  names: Record<Value, string>;
}): VNode {
  return (
    <select
      aria-label={label}
      title={label}
      value={of.get()}
      onChange={(event) => of.set(event.currentTarget.value as Value)}
    >
      {Object.entries<string>(names).map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function Preferences(): VNode {
  return (
    <div class="preferences">
      <Choice label={t.language} of={language} names={LANGUAGE_NAMES} />
      <Choice label={t.theme} of={theme} names={{ system: t.system, light: t.light, dark: t.dark }} />
    </div>
  );
}
