import { valueOfField } from "../../../runner/thread/fill-input.ts";
import type { OwnActivity } from "../../../runner/thread/own-code.ts";

const batchKey: OwnActivity = (input) => {
  const { key, scope } = input as { key: string; scope: unknown };
  return valueOfField("key", key, scope);
};

export default batchKey;
