import { type REACH_KEYWORD, SECRET_KEYWORD } from "../index.ts";

export interface Schema {
  [SECRET_KEYWORD]?: unknown;
  [REACH_KEYWORD]?: unknown;
  $ref?: string;
  const?: unknown;
  enum?: unknown[];
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  if?: Schema;
  then?: Schema;
  else?: Schema;
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  additionalProperties?: Schema;
  prefixItems?: Schema[];
  items?: Schema;
}

type Holder = Record<string, unknown>;

export interface MarkedField {
  holder: Holder;
  key: string;
  /** Such as `input.accounts.0.password`. */
  field: string;
}

/** The places in `box.input` that a JSON Schema marks, by default as secret. Where a union leaves it open, a field counts as marked. */
export function markedFields(
  root: Schema,
  box: { input: unknown },
  isMarked = (schema: Schema): boolean => schema[SECRET_KEYWORD] === true,
): MarkedField[] {
  const found: MarkedField[] = [];
  function visit(schemas: (Schema | undefined)[], holder: Holder, key: string, field: string): void {
    const value = holder[key];
    const applying = new Set(schemas);
    // A set's iterator also reaches what is added meanwhile, and each schema only once.
    for (const schema of applying) for (const also of schema ? alongside(schema, value, root) : []) applying.add(also);
    const all = [...applying].filter((schema) => typeof schema === "object");
    if (all.some(isMarked) && (typeof value === "string" || isReference(value))) found.push({ holder, key, field });
    else if (all.length > 0 && typeof value === "object" && value !== null) {
      for (const inner of Object.keys(value)) {
        const below = all.flatMap((schema) =>
          Array.isArray(value) ? ofItem(schema, inner) : ofProperty(schema, inner),
        );
        visit(below, value as Holder, inner, `${field}.${inner.slice(0, 100)}`);
      }
    }
  }
  visit([root], box, "input", "input");
  return found;
}

const isReference = (value: unknown): boolean =>
  typeof Object(value).secret === "string" && Object.keys(value as object).length === 1;

/** The other schemas that describe the same value. */
function alongside(schema: Schema, value: unknown, root: Schema): (Schema | undefined)[] {
  const branches = [...(schema.anyOf ?? []), ...(schema.oneOf ?? [])];
  const tagged = branches.filter((branch) => !hasOtherTag(referred(branch, root) ?? branch, value));
  const { allOf = [], if: condition, then: ifSo, else: ifNot } = schema;
  return [referred(schema, root), ...allOf, condition, ifSo, ifNot, ...(tagged.length > 0 ? tagged : branches)];
}

function referred({ $ref }: Schema, root: Schema): Schema | undefined {
  return $ref
    ?.split("/")
    .slice(1)
    .reduce((part, step) => Object(part)[step.replaceAll("~1", "/").replaceAll("~0", "~")], root);
}

function hasOtherTag({ properties = {} }: Schema, value: unknown): boolean {
  return Object.entries(properties).some(([key, tag]) => {
    const given: unknown = Object(value)[key];
    const allowed = tag.const === undefined ? tag.enum : [tag.const];
    return given !== undefined && allowed?.every((each) => each !== given && !(each instanceof Object));
  });
}

const ofItem = ({ prefixItems, items }: Schema, index: string): (Schema | undefined)[] => [
  prefixItems?.[Number(index)] ?? items,
];

function ofProperty(
  { properties = {}, patternProperties = {}, additionalProperties }: Schema,
  key: string,
): (Schema | undefined)[] {
  return [Object.hasOwn(properties, key) ? properties[key] : additionalProperties, ...Object.values(patternProperties)];
}
