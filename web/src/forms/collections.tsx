import { isFields } from "@millrace/sdk/json";
import { ArrowUp, type IconNode, Plus, X } from "lucide";
import type { ComponentType, VNode } from "preact";
import { words } from "../i18n/words.ts";
import { Icon } from "../parts/icon.tsx";
import { Field } from "./field.tsx";
import { type FieldProps, useForm } from "./form-context.ts";
import { Group } from "./labelled.tsx";
import type { Schema } from "./schema.ts";
import { blankOf } from "./shape.ts";
import { t } from "./texts.ts";
import { useDraft } from "./use-draft.ts";

interface Props extends FieldProps {
  item: Schema;
  /** A widget for each item. */
  Item?: ComponentType<FieldProps>;
}

function IconButton({ icon, label, onClick }: { icon: IconNode; label: string; onClick(): void }): VNode {
  return (
    <button type="button" class="plain" aria-label={label} title={label} onClick={onClick}>
      <Icon of={icon} />
    </button>
  );
}

function AddButton({ to, label, onClick }: { to: string; label?: string; onClick(): void }): VNode {
  return (
    <button type="button" class="small add" aria-label={label ? `${label}: ${to}` : t.addTo(to)} onClick={onClick}>
      <Icon of={Plus} />
      {label ?? words.add}
    </button>
  );
}

/** An empty list may mean something else than none, so one with no default can be left out. */
const mayBeAbsent = ({ schema, required, label }: FieldProps): boolean =>
  Boolean(label) && !required && schema.default === undefined;

export function ListInput({ item, Item = Field, ...field }: Props): VNode {
  const { root } = useForm();
  const { path, label, onChange } = field;
  const given = field.value ?? field.schema.default;
  const items: unknown[] = Array.isArray(given) ? given : [];
  const add = (): void => onChange([...items, blankOf(item, root)]);
  return (
    <Group field={field} onPresent={mayBeAbsent(field) && ((present) => (present ? add() : onChange(undefined)))}>
      {items.map((value, index) => {
        const name = `${label} ${index + 1}`.trim();
        return (
          <div key={index} class="item">
            <Item
              schema={item}
              path={[...path, index]}
              label={name}
              required
              value={value}
              onChange={(changed) => onChange(items.with(index, changed))}
            />
            <div class="item-buttons">
              {index > 0 && (
                <IconButton
                  icon={ArrowUp}
                  label={t.moveUp(name)}
                  onClick={() => onChange(items.toSpliced(index - 1, 2, value, items[index - 1]))}
                />
              )}
              <IconButton
                icon={X}
                label={`${words.remove} ${name}`}
                onClick={() => onChange(items.toSpliced(index, 1))}
              />
            </div>
          </div>
        );
      })}
      <AddButton to={label} onClick={add} />
    </Group>
  );
}

type Entry = [key: string, value: unknown];

/** Values under names that the user chooses. `kinds` has what a new one may start as, by the label of its button. */
export function RecordInput({
  item,
  Item = Field,
  kinds,
  ...field
}: Props & { kinds?: Record<string, unknown> }): VNode {
  const { root } = useForm();
  const { path, label } = field;
  const given = field.value ?? field.schema.default;
  const [entries, setEntries] = useDraft<Entry[]>(field.value, () => Object.entries(isFields(given) ? given : {}));
  function change(next: Entry[]): void {
    const value = next.length === 0 && mayBeAbsent(field) ? undefined : Object.fromEntries(next);
    setEntries(next, value);
    field.onChange(value);
  }
  return (
    <Group field={field}>
      {entries.map(([key, value], index) => {
        const name = `${label} ${index + 1}`.trim();
        const twice = entries.findIndex(([other]) => other === key) < index;
        return (
          <div key={index} class="item entry">
            <input
              ref={(element) => element?.setCustomValidity(twice ? t.nameTwice : "")}
              aria-label={t.nameIn(name)}
              aria-invalid={twice}
              placeholder={words.name}
              spellcheck={false}
              required
              value={key}
              onInput={(event) => change(entries.with(index, [event.currentTarget.value, value]))}
            />
            <Item
              schema={item}
              path={[...path, { key }]}
              label={name}
              required
              value={value}
              onChange={(changed) => change(entries.with(index, [key, changed]))}
            />
            <div class="item-buttons">
              <IconButton
                icon={X}
                label={`${words.remove} ${name}`}
                onClick={() => change(entries.toSpliced(index, 1))}
              />
            </div>
          </div>
        );
      })}
      <div class="additions">
        {Object.entries(kinds ?? { "": blankOf(item, root) }).map(([kind, blank]) => (
          <AddButton
            key={kind}
            to={label}
            label={kind || undefined}
            onClick={() => change([...entries, ["", blank]])}
          />
        ))}
      </div>
    </Group>
  );
}
