import { Refusal } from "../../kernel/refusal.ts";

/** Flows within one another, the outermost included. */
const MOST_LEVELS = 10;

type Flow = { steps: Record<string, { flow?: string }> };

export const flowsIn = ({ steps }: Flow): string[] => [
  ...new Set(Object.values(steps).flatMap(({ flow }) => flow ?? [])),
];

/** Refuses a flow that would run itself, or make a line of flows too deep. `flows` has it as it is to be. */
export function checkNesting(name: string, flows: Map<string, Flow>): void {
  const below = new Map([...flows].map(([each, flow]) => [each, flowsIn(flow)]));
  const above = new Map([...flows.keys()].map((each) => [each, [] as string[]]));
  for (const [outer, inners] of below) for (const inner of inners) above.get(inner)?.push(outer);

  /** The longest line from a flow onward. It ends where it meets a flow for the second time. */
  function longest(from: string, links: Map<string, string[]>, known = new Map<string, string[]>()): string[] {
    if (known.has(from)) return known.get(from) as string[];
    known.set(from, [from]);
    const lines = (links.get(from) ?? []).map((next) => longest(next, links, known));
    const line = lines.find((each) => each.includes(name)) ?? lines.reduce(longer, []);
    known.set(from, [from, ...line]);
    return [from, ...line];
  }

  const down = longest(name, below);
  const step = Object.entries(flows.get(name)?.steps ?? {}).find(([, { flow }]) => flow === down[1])?.[0];
  const field = `steps.${step}.flow`;
  if (down.includes(name, 1))
    throw Refusal.invalid({ field, message: `makes a cycle: ${down.join(" runs ")}. A flow cannot run itself.` });
  const line = [...longest(name, above).reverse(), ...down.slice(1)];
  if (line.length > MOST_LEVELS && down.length > 1)
    throw Refusal.invalid({ field, message: `flows may nest ${MOST_LEVELS} deep, and ${line.join(" runs ")}` });
}

const longer = (a: string[], b: string[]): string[] => (b.length > a.length ? b : a);
