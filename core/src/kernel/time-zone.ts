import { Refusal, unknownName } from "./refusal.ts";

/** The name by which the runtime knows an IANA zone, or a Refusal for the field `timeZone`. */
export function canonicalZone(name: string): string {
  if (name === "UTC") return name;
  try {
    // Some runtimes take "+01:00" and others do not, and the nodes of a cluster must agree.
    if (/^[a-z]/i.test(name)) return new Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions().timeZone;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  const known = Intl.supportedValuesOf("timeZone");
  const ofCity = known.find((zone) => zone.toLowerCase().endsWith(`/${name.toLowerCase().replaceAll(" ", "_")}`));
  const otherwise = ofCity ? `Did you mean "${ofCity}"?` : 'Give an IANA name, such as "Europe/Prague".';
  throw Refusal.invalid({ field: "timeZone", message: unknownName(name, ofCity ? [] : known, otherwise) });
}
