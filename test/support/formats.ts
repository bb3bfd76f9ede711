import { readWith, writeWith } from "@millrace/sdk/testing";
import plugin from "../../plugins/formats/index.ts";

export const { formats } = plugin;

/** A bundled format, with short ways to try it. */
export function tryFormat(name) {
  const format = formats[name];
  const read = (input, options?, source?) => readWith(format, input, options, source);
  const write = (records, options?, extras?) => writeWith(format, records, options, extras);
  return {
    format,
    read,
    write,
    text: async (records, options?) => String(await write(records, options)),
    /** The records' values, and in place of a faulty one `line 2: its fault`. */
    values: async (input, options?, source?) =>
      (await read(input, options, source)).map(({ line, value, fault }) => (fault ? `line ${line}: ${fault}` : value)),
    /** The data error that the input gets, as `line 2: its message`. */
    refusal: (input, options?, source?) =>
      read(input, options, source).then(
        () => "none",
        (error) => (error.name === "DataError" ? `line ${error.line}: ${error.message}` : Promise.reject(error)),
      ),
  };
}

/** An input that starts so and never ends. */
export function* endless(start, repeated) {
  yield Buffer.from(start);
  const chunk = Buffer.from(repeated.repeat(65_536 / repeated.length));
  for (;;) yield chunk;
}
