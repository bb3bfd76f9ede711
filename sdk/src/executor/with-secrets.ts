import { parseJson, stringifyJson } from "../json.ts";
import { markedFields, type Schema } from "./marked-fields.ts";
import type { Answer, GivenSecret } from "./protocol.ts";

/** A value as plugin code gets it: with the secrets themselves wherever its JSON Schema marks one. */
export async function withSecrets(
  schema: Schema | undefined,
  given: unknown,
  read: (name: string) => Promise<string>,
): Promise<Required<Omit<Answer, "added">>> {
  const box = { input: parseJson(stringifyJson(given)) };
  const secrets: GivenSecret[] = [];
  for (const { holder, key } of schema ? markedFields(schema, box) : []) {
    const field = holder[key] as string | { secret: string };
    const value = typeof field === "string" ? field : await read(field.secret);
    holder[key] = value;
    if (value) secrets.push({ value, named: typeof field !== "string" });
  }
  return { value: stringifyJson(box.input), secrets };
}
