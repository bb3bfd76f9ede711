/** The types of a plugin's activities, as a caller meets them. */
import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { Plugin } from "./plugin.ts";

/** A value after it has been through JSON, which here keeps bigints. */
export type AsJson<Value> = unknown extends Value
  ? Value
  : Value extends { toJSON(): infer Written }
    ? Written
    : Value extends object
      ? { [Key in keyof Value]: AsJson<Value[Key]> }
      : Value;

type Offered<Offering> = Offering extends { name: infer Name extends string; activities: infer Activities }
  ? { [Key in keyof Activities & string]: { name: `${Name}.${Key}`; activity: Activities[Key] } }[keyof Activities &
      string]
  : never;

type ActivityAt<Offering, Name> = Extract<Offered<Offering>, { name: Name }>["activity"];

type Taken<Activity> = Activity extends { run(input: infer Input, ...more: never[]): unknown } ? Input : unknown;

type Given<Activity> = Activity extends { input?: infer Schema }
  ? NonNullable<Schema> extends StandardSchemaV1<infer Written, unknown>
    ? unknown extends Written
      ? Taken<Activity>
      : Written
    : Taken<Activity>
  : Taken<Activity>;

type Returned<Activity> = Activity extends { run(...given: never[]): infer Output } ? Awaited<Output> : unknown;

/** An activity that returns nothing has the output null. */
type OrNull<Output> = Output extends void ? null : Output;

/** The full names of the activities of a plugin, or of a union of plugins. Of the type `Plugin` itself: any name. */
export type ActivityName<Offering> = Plugin extends Offering ? string : Offered<Offering>["name"];

export type InputOf<Offering, Name> = Plugin extends Offering ? unknown : Given<ActivityAt<Offering, Name>>;

export type OutputOf<Offering, Name> = Plugin extends Offering
  ? unknown
  : OrNull<AsJson<Returned<ActivityAt<Offering, Name>>>>;

/** What follows an activity's name in a call. An input that needs no field may be left out. */
export type InputAnd<Input, Options> =
  Record<never, never> extends Input ? [input?: Input, options?: Options] : [input: Input, options?: Options];
