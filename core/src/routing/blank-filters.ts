import { z } from "zod";

const orBlank = (schema: z.ZodType) => z.preprocess((text) => (text === "" ? undefined : text), schema).optional();

/** A form sends its blank fields too. Only a list takes them for no filter: an action would then strike every job. */
export const withBlanks = <Filter extends z.ZodObject>({ shape }: Filter): Filter =>
  z.strictObject(
    Object.fromEntries(Object.entries(shape).map(([name, schema]) => [name, orBlank(schema)])),
  ) as unknown as Filter;
