import { useState } from "preact/hooks";

/**
 * What has been typed for a value, such as "1." for 1. It stays as typed until the value is changed from elsewhere.
 * The setter takes the draft, and the value that it stands for.
 */
export function useDraft<Draft>(value: unknown, show: () => Draft): [Draft, (draft: Draft, value: unknown) => void] {
  const [typed, setTyped] = useState<{ draft: Draft; value: unknown }>();
  return [typed && Object.is(typed.value, value) ? typed.draft : show(), (draft, value) => setTyped({ draft, value })];
}
