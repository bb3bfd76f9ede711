/** `map.fields`. */
import type { FieldTree } from "../../field-tree.ts";
import { lookUp } from "../entry.ts";
import { expressionOf } from "./expression.ts";
import type { Codes } from "./functions.ts";
import { type Quick, UNSURE } from "./quick.ts";

export interface Scope {
  /** `$record`, and within a list `$position`. */
  variables: Record<string, unknown>;
  /** The throttle's, for each item of a list. */
  pause(): Promise<void> | undefined;
}

/** Two ways to the same value. The quick one is missing where it would never know. */
export interface Builder {
  quick: Quick | undefined;
  build(value: unknown, scope: Scope): unknown;
}

/** XML gives a list of one as the item itself, and an empty one as nothing. */
const itemsOf = (value: unknown): unknown[] =>
  value === undefined || value === null || value === "" ? [] : Array.isArray(value) ? value : [value];

const both = (quick: Quick): Builder => ({ quick, build: quick });

function quicksOf(builders: Builder[]): Quick[] | undefined {
  return builders.every(({ quick }) => quick) ? builders.map(({ quick }) => quick as Quick) : undefined;
}

export function builderOf(tree: FieldTree, codes: Codes): Builder {
  switch (tree.kind) {
    case "constant":
      return both(() => tree.value);
    case "name":
      return both((value) => lookUp(value, tree.name));
    case "expression": {
      const { quick, evaluate } = expressionOf(tree.text, tree.field, codes);
      return { quick, build: (value, { variables }) => evaluate(value, variables) };
    }
    case "object":
      return objectBuilder(
        tree.entries.map(([key]) => key),
        tree.entries.map(([, inner]) => builderOf(inner, codes)),
      );
    case "list":
      return listBuilder(tree.items.map((item) => builderOf(item, codes)));
    case "each":
      return eachBuilder(builderOf(tree.of, codes), builderOf(tree.item, codes));
  }
}

/** A field that gives nothing is left out. */
function objectBuilder(keys: string[], builders: Builder[]): Builder {
  const quicks = quicksOf(builders);
  return {
    quick:
      quicks &&
      ((value) => {
        const fields: Record<string, unknown> = {};
        for (let at = 0; at < quicks.length; at++) {
          const field = (quicks[at] as Quick)(value);
          if (field === UNSURE) return UNSURE;
          if (field !== undefined) fields[keys[at] as string] = field;
        }
        return fields;
      }),
    async build(value, scope) {
      const fields: Record<string, unknown> = {};
      for (const [at, builder] of builders.entries()) {
        const field = await builder.build(value, scope);
        if (field !== undefined) fields[keys[at] as string] = field;
      }
      return fields;
    },
  };
}

const unlessUnsure = (items: unknown[]): unknown => (items.includes(UNSURE) ? UNSURE : items);

function listBuilder(builders: Builder[]): Builder {
  const quicks = quicksOf(builders);
  return {
    quick: quicks && ((value) => unlessUnsure(quicks.map((quick) => quick(value) ?? null))),
    async build(value, scope) {
      const items: unknown[] = [];
      for (const builder of builders) items.push((await builder.build(value, scope)) ?? null);
      return items;
    },
  };
}

function eachBuilder(of: Builder, item: Builder): Builder {
  const [quickList, quickItem] = quicksOf([of, item]) ?? [];
  return {
    quick:
      quickList &&
      ((value) => {
        const list = quickList(value);
        return list === UNSURE ? UNSURE : unlessUnsure(itemsOf(list).map(quickItem as Quick));
      }),
    async build(value, scope) {
      const items: unknown[] = [];
      for (const each of itemsOf(await of.build(value, scope))) {
        await scope.pause();
        items.push(await item.build(each, { ...scope, variables: { ...scope.variables, position: items.length + 1 } }));
      }
      return items;
    },
  };
}
