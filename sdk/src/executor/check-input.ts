import { type InputSchema, PermanentError } from "../index.ts";

type Path = readonly (PropertyKey | { key: PropertyKey })[];
/** `expected` and `errors` are zod's. */
type Issue = { message: string; path?: Path; expected?: string; errors?: Issue[][] };
type Validation = ReturnType<InputSchema["~standard"]["validate"]>;

export class Unfit extends PermanentError {
  readonly faults: { field: string; message: string }[];

  constructor(faults: Unfit["faults"]) {
    super(faults.map(({ field, message }) => `${field}: ${message}`).join("; "));
    this.faults = faults;
  }
}

/** Runs an activity's own schema, with the refinements and transforms that its JSON Schema could not state. */
export function checkInput(
  schema: InputSchema,
  input: unknown,
  name = "input",
): { value: unknown } | Promise<{ value: unknown }> {
  const result = schema["~standard"].validate(input);
  return result instanceof Promise || result.issues ? checkFurther(schema, input, name, result) : result;
}

async function checkFurther(
  schema: InputSchema,
  input: unknown,
  name: string,
  first: Validation,
): Promise<{ value: unknown }> {
  const root = { input };
  let result = await first;
  if (result.issues && widenIntegers(root, ["input"], result.issues))
    result = await schema["~standard"].validate(root.input);
  if (!result.issues) return result;
  const faults = result.issues
    .slice(0, 10)
    .map(({ path, message }) => ({ field: [name, ...keysOf(path)].map(String).join("."), message }));
  throw new Unfit(faults);
}

const keysOf = (path: Path = []): PropertyKey[] => path.map((step) => (typeof step === "object" ? step.key : step));

/** JSON has one kind of integer, so a small one arrives as a number even where the schema wants a bigint. */
function widenIntegers(root: object, base: PropertyKey[], issues: readonly Issue[]): boolean {
  let widened = false;
  for (const issue of issues) {
    const path = [...base, ...keysOf(issue.path)];
    if (issue.errors) widened = widenIntegers(root, path, issue.errors.flat()) || widened;
    if (issue.expected !== "bigint") continue;
    const key = path.pop() as PropertyKey;
    const parent = path.reduce((value, step) => Object(value)[step], root) as Record<PropertyKey, unknown> | undefined;
    if (!parent || !Number.isSafeInteger(parent[key])) continue;
    parent[key] = BigInt(parent[key] as number);
    widened = true;
  }
  return widened;
}
