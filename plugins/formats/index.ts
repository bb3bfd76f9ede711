import { defineFormat, definePlugin } from "@millrace/sdk";
import * as csv from "./csv/options.ts";
import * as json from "./json/options.ts";
import * as ndjson from "./ndjson/options.ts";

/** Every job thread imports this file, so a format's code and its libraries wait until they are needed. */
function onFirstUse<Name extends string, Parameters extends unknown[], Item>(
  name: Name,
  load: () => Promise<Record<NoInfer<Name>, (...parameters: Parameters) => AsyncIterable<Item>>>,
): (...parameters: Parameters) => AsyncIterable<Item> {
  let module: ReturnType<typeof load> | undefined;
  return async function* (...parameters) {
    module ??= load();
    yield* await module.then((loaded) => loaded[name](...parameters));
  };
}

export default definePlugin({
  name: "formats",
  description: "The bundled formats",
  formats: {
    csv: defineFormat({
      description: "Rows of cells, parted by commas, semicolons or tabs",
      reader: { options: csv.reading, read: onFirstUse("read", () => import("./csv/read.ts")) },
      writer: {
        options: csv.writing,
        extension: "csv",
        contentType: ({ encoding }) => `text/csv; charset=${encoding}`,
        write: onFirstUse("write", () => import("./csv/write.ts")),
      },
    }),
    json: defineFormat({
      description: "A JSON array of records, or one record",
      reader: { options: json.reading, read: onFirstUse("read", () => import("./json/read.ts")) },
      writer: {
        options: json.writing,
        extension: "json",
        contentType: () => "application/json",
        write: onFirstUse("write", () => import("./json/write.ts")),
      },
    }),
    ndjson: defineFormat({
      description: "One JSON value a line",
      reader: { options: ndjson.reading, read: onFirstUse("read", () => import("./ndjson/read.ts")) },
      writer: {
        options: ndjson.writing,
        extension: "ndjson",
        contentType: () => "application/x-ndjson",
        write: onFirstUse("write", () => import("./ndjson/write.ts")),
      },
    }),
  },
});
