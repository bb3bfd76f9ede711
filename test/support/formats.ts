import { readWith, writeWith } from "@millrace/sdk/testing";
import { zipSync } from "fflate";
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

/** A workbook with the given rows of XML in each sheet. Cell styles 1 to 4 are a date, a time, 00000 and an amount. */
export function workbook(sheets, { texts = "", properties = "" } = {}) {
  const relation = (id, type, target) => `<Relationship Id="${id}" Type="urn:x/${type}" Target="${target}"/>`;
  const names = Object.keys(sheets);
  const listed = names.map(
    (name) => `<sheet name="${name}" r:id="${name}"${name === "hidden" ? ' state="hidden"' : ""}/>`,
  );
  const parts = {
    "_rels/.rels": `<r>${relation(1, "officeDocument", "xl/book.xml")}</r>`,
    "xl/book.xml": `<workbook><workbookPr ${properties}/>${listed.join("")}</workbook>`,
    "xl/_rels/book.xml.rels": `<r>${relation(1, "styles", "styles.xml")}${relation(2, "sharedStrings", "/xl/texts.xml")}
      ${names.map((name) => relation(name, "worksheet", `${name}.xml`)).join("")}</r>`,
    "xl/styles.xml": `<s><numFmt numFmtId="164" formatCode="00000"/><numFmt numFmtId="165" formatCode='[Red]0.00 "days"'/>
      <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
      <cellXfs>${[0, 14, 20, 164, 165].map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs></s>`,
    "xl/texts.xml": `<sst>${texts}</sst>`,
    ...Object.fromEntries(names.map((name) => [`xl/${name}.xml`, `<worksheet>${sheets[name]}</worksheet>`])),
  };
  const files = Object.entries(parts).map(([path, text]) => [path, Buffer.from(text)]);
  return Buffer.from(zipSync(Object.fromEntries(files)));
}
