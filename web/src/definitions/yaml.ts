import { parseAllDocuments, stringify } from "yaml";

export const writeYaml = (value: unknown): string => stringify(value, { aliasDuplicateObjects: false, lineWidth: 0 });

const smallAsNumber = (_key: unknown, value: unknown): unknown => {
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`${value} is not a number that JSON has`);
  return typeof value === "bigint" && Number.isSafeInteger(Number(value)) ? Number(value) : value;
};

/** The documents of a text, less the empty ones. Large integers keep every digit. */
export function readYamlDocuments(text: string): unknown[] {
  return parseAllDocuments(text, { intAsBigInt: true, merge: true }).flatMap((document) => {
    const [fault] = [...document.errors, ...document.warnings];
    if (fault) throw fault;
    const value: unknown = document.toJS({ reviver: smallAsNumber });
    return value === null ? [] : [value];
  });
}
