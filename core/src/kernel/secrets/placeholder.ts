/** A stored input has `{secret: "inline #1"}` where it was given a value. The values are one encrypted list beside the job. */
import type { Parts } from "../parts.ts";
import type { SecretReference } from "./field.ts";

export const placeOfInline = (activity: string): string => `inline secret of ${activity}`;

export const placeholder = (number: number): SecretReference => ({ secret: `inline #${number}` });

/** Its place in the list; undefined for the name of a secret. */
export function indexOf({ secret }: SecretReference): number | undefined {
  const number = /^inline #(\d+)$/.exec(secret)?.[1];
  return number === undefined ? undefined : Number(number) - 1;
}

export async function inlineValuesOf(
  { store, secrets }: Parts,
  job: { id: number; activity: string },
): Promise<string[]> {
  const sealed = await store.getJobSecrets(job.id);
  return sealed === undefined ? [] : secrets.open<string[]>(sealed, placeOfInline(job.activity));
}
