type Schema = Record<string, unknown>;
type Branch = { required?: string[]; properties?: Record<string, { const?: unknown } | undefined> };

/**
 * An equal schema in which each union of objects with a tag, such as `kind`, checks only the branch that the tag names.
 * A refusal then speaks of that branch, and not of what every other would have wanted.
 */
export function chooseByTags(schema: Schema): Schema {
  return JSON.parse(JSON.stringify(schema), (_key, part: Schema | null) => {
    if (!Array.isArray(part?.oneOf)) return part;
    const { oneOf: branches, allOf = [], ...rest } = part as { oneOf: Branch[]; allOf?: unknown[] };
    const tagOf = (branch: Branch, key: string): unknown =>
      branch.required?.includes(key) ? branch.properties?.[key]?.const : undefined;
    const key = branches[0]?.required?.find((key) => {
      const tags = new Set(branches.map((branch) => tagOf(branch, key)));
      return !tags.has(undefined) && tags.size === branches.length;
    });
    if (key === undefined) return part;
    const tag = {
      type: "object",
      required: [key],
      properties: { [key]: { enum: branches.map((each) => tagOf(each, key)) } },
    };
    const choices = branches.map((branch) => ({
      if: { not: { properties: { [key]: { const: tagOf(branch, key) } } } },
      else: branch,
    }));
    return { ...rest, allOf: [tag, ...choices, ...allOf] };
  });
}
