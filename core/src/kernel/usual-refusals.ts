/** How every feature refuses a name or an id that leads nowhere, and an action that the state does not allow. */
import { quote, Refusal, unknownName } from "./refusal.ts";

const CHECK = "Check its name.";

/** For a name in a path: `the queue "standrd" is unknown. Did you mean "standard"?` */
export const noSuchName = (what: string, name: string, known: Iterable<string>): Refusal =>
  new Refusal("not-found", `the ${what} ${unknownName(name, known, CHECK)}`);

/** For a name in a filter, where it would match nothing, and look like good news. */
export const unknownInFilter = (field: string, name: string, known: Iterable<string>): Refusal =>
  Refusal.invalid({ field, message: unknownName(name, known, CHECK) });

/** `gone` says how one that existed may have gone. */
export const noSuchId = (what: string, id: string | number, gone = "old ones are removed"): Refusal =>
  new Refusal("not-found", `there is no ${what} ${quote(String(id))}. Check its id: ${gone}.`);

/** `allowed` is such as "only one that is open can be dismissed". */
export const wrongState = (what: string, id: number, state: string, allowed: string): Refusal =>
  new Refusal("conflict", `${what} ${id} is ${state}: ${allowed}.`);

/** The number of a record, unless the text can be the id of none. */
export const idIn = (text: string): number | undefined => (/^[1-9]\d{0,14}$/.test(text) ? Number(text) : undefined);
