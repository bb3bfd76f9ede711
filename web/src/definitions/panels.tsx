import { type Fields, isFields } from "@millrace/sdk/json";
import type { ComponentType, VNode } from "preact";
import { useForm } from "../forms/form-context.ts";
import { Properties } from "../forms/object-input.tsx";
import { resolve } from "../forms/schema.ts";
import { Card } from "../parts/card.tsx";
import { t } from "./texts.ts";

export interface PanelProps {
  /** As it is now in the form, valid or not. */
  spec: Fields;
  onChange(spec: Fields): void;
}

/** A card of the editor. Fields that no panel takes get a last one. */
export interface Panel {
  title: string;
  fields: string[];
  /** In the place of the fields' own controls. */
  Body?: ComponentType<PanelProps>;
  /** Beside them: a preview, say. */
  Aside?: ComponentType<PanelProps>;
}

interface Props {
  panels: Panel[];
  omit: string[];
  onChange(spec: unknown): void;
}

export function Panels({ panels, omit, onChange }: Props): VNode {
  const { root, whole } = useForm();
  const spec = isFields(whole) ? whole : {};
  const taken = [...omit, ...panels.flatMap(({ fields }) => fields)];
  const rest = Object.keys({ ...resolve(root, root).properties, ...spec }).filter((key) => !taken.includes(key));
  const all: Panel[] =
    rest.length > 0 ? [...panels, { title: panels.length > 0 ? t.more : t.fields, fields: rest }] : panels;
  const shown = all.flatMap((panel) => {
    const fields = panel.fields.filter((field) => !omit.includes(field));
    return fields.length === 0 && panel.fields.length > 0 ? [] : { ...panel, fields };
  });
  return (
    <>
      {shown.map(({ title, fields, Body, Aside }, index) => (
        <Card key={index} title={title}>
          <div class={Aside ? "padded split" : "padded"}>
            {Body ? (
              <Body spec={spec} onChange={onChange} />
            ) : (
              <Properties schema={root} path={[]} only={fields} value={spec} onChange={onChange} />
            )}
            {Aside && <Aside spec={spec} onChange={onChange} />}
          </div>
        </Card>
      ))}
    </>
  );
}
