/** A profile has the options of a format or a channel beside the fields that are its own. */
const OWN_FIELDS = {
  receive: ["channel", "interval", "verify"],
  parse: ["format", "groupBy"],
  store: ["channel"],
  format: ["format"],
  deliver: ["channel", "per"],
};
export type Section = keyof typeof OWN_FIELDS;

const only = (part: object, keep: (field: string) => boolean): Record<string, unknown> =>
  Object.fromEntries(Object.entries(part).filter(([field]) => keep(field)));

export const optionsIn = (section: Section, part: object): Record<string, unknown> =>
  only(part, (field) => !OWN_FIELDS[section].includes(field));

export const withoutOptions = <Part extends object>(section: Section, part: Part): Part =>
  only(part, (field) => OWN_FIELDS[section].includes(field)) as Part;
