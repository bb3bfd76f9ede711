import { checkInput } from "@millrace/sdk/executor/check-input";
import { asExpression, objectTree } from "../../field-tree.ts";
import type { ProfileSpec } from "../../spec.ts";
import { loaded } from "../plan.ts";
import type { Work } from "../work.ts";
import { expressionOf } from "./expression.ts";
import { builderOf } from "./fields.ts";
import type { Quick } from "./quick.ts";

export interface Mapper {
  /** Gives the one record that a record becomes. */
  quick?: Quick;
  /** Gives those that it becomes, which may be none. */
  map(record: unknown, work: Work): Promise<unknown[]>;
}

const UNCHANGED: Mapper = { quick: (record) => record, map: async (record) => [record] };
const mappers = new WeakMap<ProfileSpec, Mapper>();

const recordsIn = (result: unknown): unknown[] =>
  result === undefined || result === null ? [] : Array.isArray(result) ? result : [result];

function create({ map: { fields, expression, activity: name } = {}, codes = {} }: ProfileSpec): Mapper {
  if (fields) {
    const { quick, build } = builderOf(objectTree(fields), codes);
    return {
      quick,
      map: async (record, { job }) => [
        await build(record, { variables: { record }, pause: () => job.pause("record") }),
      ],
    };
  }
  if (expression !== undefined) {
    const { evaluate } = expressionOf(asExpression(expression), "map.expression", codes);
    return { map: async (record) => recordsIn(await evaluate(record, { record })) };
  }
  if (name === undefined) return UNCHANGED;
  return {
    async map(record, { job, offers }) {
      const activity = loaded(offers.activities.get(name), "activity", name);
      const input = activity.input ? (await checkInput(activity.input, record)).value : record;
      return recordsIn(await activity.run(input, job));
    },
  };
}

export function mapperOf(spec: ProfileSpec): Mapper {
  if (!mappers.has(spec)) mappers.set(spec, create(spec));
  return mappers.get(spec) as Mapper;
}
