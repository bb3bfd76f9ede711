import type { Fields } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { PlainField } from "../../../forms/field.tsx";
import { type FieldProps, faultsBelow, keyOf, useForm } from "../../../forms/form-context.ts";
import { Properties } from "../../../forms/object-input.tsx";
import { resolve } from "../../../forms/schema.ts";
import { shapeOf } from "../../../forms/shape.ts";
import { t } from "./texts.ts";

interface Props extends Pick<FieldProps, "schema" | "path" | "onChange"> {
  value: Fields;
  usual: string[];
}

/** Shows the usual fields, the required ones and those that were set. The rest are folded, until one has a fault. */
export function FoldedFields({ usual, schema, path, value, onChange }: Props): VNode {
  const { root, faults } = useForm();
  const [given] = useState(Object.keys(value));
  const field = { schema, path, value, onChange };
  const shape = shapeOf(resolve(schema, root), root);
  if (shape.kind !== "object") return <PlainField {...field} label={t.options} required />;
  const rare = Object.keys(shape.properties).filter((key) => ![...shape.required, ...usual, ...given].includes(key));
  const faulty = rare.some((key) => faultsBelow(faults, [...path, key].map(keyOf).join(".")).length > 0);
  return (
    <>
      <Properties {...field} except={rare} />
      {rare.length > 0 && (
        <details ref={(details) => void (faulty && details?.setAttribute("open", ""))}>
          <summary>{t.moreOptions(rare.length)}</summary>
          <Properties {...field} only={rare} />
        </details>
      )}
    </>
  );
}
