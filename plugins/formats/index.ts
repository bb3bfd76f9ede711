import { defineFormat, definePlugin } from "@millrace/sdk";
import * as csv from "./csv/options.ts";
import * as edifact from "./edifact/options.ts";
import * as fixedWidth from "./fixed-width/options.ts";
import * as json from "./json/options.ts";
import * as ndjson from "./ndjson/options.ts";
import * as x12 from "./x12/options.ts";
import * as xlsx from "./xlsx/options.ts";
import * as xml from "./xml/options.ts";

/**
 * Every job thread imports this file, so a format's code and libraries wait until they are needed. So do its
 * schemas, behind `z.lazy`: building them all takes 15 ms.
 */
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
    xml: defineFormat({
      description: "An XML document: one record, or one for each element of a name",
      reader: { options: xml.reading, read: onFirstUse("read", () => import("./xml/read.ts")) },
      writer: {
        options: xml.writing,
        extension: "xml",
        contentType: ({ encoding }) => `application/xml; charset=${encoding}`,
        write: onFirstUse("write", () => import("./xml/write.ts")),
      },
    }),
    xlsx: defineFormat({
      description: "A sheet of an Excel workbook",
      reader: { options: xlsx.reading, read: onFirstUse("read", () => import("./xlsx/read.ts")) },
      writer: {
        options: xlsx.writing,
        extension: "xlsx",
        contentType: () => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        write: onFirstUse("write", () => import("./xlsx/write.ts")),
      },
    }),
    "fixed-width": defineFormat({
      description: "Lines with each field in a fixed place",
      reader: { options: fixedWidth.reading, read: onFirstUse("read", () => import("./fixed-width/read.ts")) },
      writer: {
        options: fixedWidth.writing,
        extension: "txt",
        contentType: ({ encoding }) => `text/plain; charset=${encoding}`,
        write: onFirstUse("write", () => import("./fixed-width/write.ts")),
      },
    }),
    edifact: defineFormat({
      description: "UN/EDIFACT: a record is one message, with its envelope",
      reader: { options: edifact.reading, read: onFirstUse("read", () => import("./edifact/read.ts")) },
      writer: {
        options: edifact.writing,
        extension: "edi",
        contentType: () => "application/edifact",
        write: onFirstUse("write", () => import("./edifact/write.ts")),
      },
    }),
    x12: defineFormat({
      description: "ASC X12: a record is one transaction set, with its envelope",
      reader: { options: x12.reading, read: onFirstUse("read", () => import("./x12/read.ts")) },
      writer: {
        options: x12.writing,
        extension: "edi",
        contentType: () => "application/edi-x12",
        write: onFirstUse("write", () => import("./x12/write.ts")),
      },
    }),
  },
});
