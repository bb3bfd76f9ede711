import type { VNode } from "preact";
import { CodeInput, type Notation } from "../forms/code-input.tsx";
import { t } from "./texts.ts";
import { readYamlDocuments, writeYaml } from "./yaml.ts";

const YAML: Notation = {
  name: "YAML",
  write: writeYaml,
  read(text) {
    const documents = readYamlDocuments(text);
    if (documents.length > 1) throw new Error(t.oneDocument);
    return documents[0];
  },
  unreadable: (cause) => t.notYaml(cause),
};

export default function YamlInput({ value, onChange }: { value: unknown; onChange(value: unknown): void }): VNode {
  return (
    <div class="card padded">
      <CodeInput
        notation={YAML}
        schema={{ description: t.yamlHint }}
        path={[]}
        label="YAML"
        required={false}
        value={value}
        onChange={onChange}
      />
    </div>
  );
}
