/** A node of JSONata's syntax tree, as far as it is read here. */
export interface Syntax {
  type: string;
  value?: unknown;
  steps?: Syntax[];
  lhs?: Syntax;
  rhs?: Syntax;
  expressions?: Syntax[];
  condition?: Syntax;
  then?: Syntax;
  else?: Syntax;
  procedure?: Syntax;
  arguments?: Syntax[];
  [more: string]: unknown;
}

/** Every node of a syntax tree. */
export function nodesOf(syntax: unknown, seen = new Set<unknown>()): Syntax[] {
  if (typeof syntax !== "object" || syntax === null || seen.has(syntax)) return [];
  seen.add(syntax);
  const inner = Object.values(syntax).flatMap((part) => nodesOf(part, seen));
  return "type" in syntax ? [syntax as Syntax, ...inner] : inner;
}
