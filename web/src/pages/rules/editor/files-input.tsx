import type { VNode } from "preact";
import type { FieldProps } from "../../../forms/form-context.ts";
import { ObjectInput } from "../../../forms/object-input.tsx";

/** The section starts with one path to fill in. */
export const FilesInput = (field: FieldProps): VNode => (
  <ObjectInput
    {...field}
    onChange={(files) => field.onChange(files && !field.value ? { paths: [{ directory: "" }] } : files)}
  />
);
