import { escapeAttribute } from "../xml/escape.ts";

const PROLOG = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;

export const SHEET_PATH = "xl/worksheets/sheet1.xml";
export const SHEET_START = `${PROLOG}<worksheet ${MAIN}><sheetFormatPr baseColWidth="18" defaultRowHeight="15"/><sheetData>`;
export const SHEET_END = "</sheetData></worksheet>";

/** The most digits that a spreadsheet keeps of a number. */
export const MAX_DIGITS = 15;

/** The indexes of cell styles. With `fixed`, add the number of decimal places. */
export const STYLES = { text: 1, date: 2, datetime: 3, fixed: 4 };

const FORMATS = [
  "yyyy\\-mm\\-dd",
  "yyyy\\-mm\\-dd\\ hh:mm:ss",
  ...Array.from({ length: MAX_DIGITS + 1 }, (_, places) => (0).toFixed(places)),
];
const FIRST_OWN_FORMAT = 164;
/** With it, what someone types over a cell stays text too. */
const TEXT_FORMAT = 49;

function styles(): string {
  const ids = FORMATS.map((_, at) => FIRST_OWN_FORMAT + at);
  const formats = FORMATS.map((code, at) => `<numFmt numFmtId="${ids[at]}" formatCode="${code}"/>`);
  const cellStyles = [0, TEXT_FORMAT, ...ids].map(
    (id) => `<xf numFmtId="${id}" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>`,
  );
  return [
    `<styleSheet ${MAIN}><numFmts count="${formats.length}">${formats.join("")}</numFmts>`,
    '<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>',
    '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>',
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>',
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>',
    `<cellXfs count="${cellStyles.length}">${cellStyles.join("")}</cellXfs>`,
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
  ].join("");
}

function relations(targets: Record<string, string>): string {
  const items = Object.entries(targets).map(
    ([type, target], at) => `<Relationship Id="rId${at + 1}" Type="${RELATIONS}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${items.join("")}</Relationships>`;
}

function contentTypes(): string {
  const part = (path: string, type: string): string =>
    `<Override PartName="/${path}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;
  return [
    `<Types xmlns="${SCHEMAS}/package/2006/content-types">`,
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
    '<Default Extension="xml" ContentType="application/xml"/>',
    part("xl/workbook.xml", "sheet.main"),
    part(SHEET_PATH, "worksheet"),
    part("xl/styles.xml", "styles"),
    "</Types>",
  ].join("");
}

/** All of a workbook but its sheet. */
export function fixedParts(sheet: string): [path: string, text: string][] {
  const sheets = `<sheets><sheet name="${escapeAttribute(sheet)}" sheetId="1" r:id="rId1"/></sheets>`;
  return Object.entries({
    "[Content_Types].xml": contentTypes(),
    "_rels/.rels": relations({ officeDocument: "xl/workbook.xml" }),
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}">${sheets}</workbook>`,
    "xl/_rels/workbook.xml.rels": relations({ worksheet: "worksheets/sheet1.xml", styles: "styles.xml" }),
    "xl/styles.xml": styles(),
  }).map(([path, text]) => [path, PROLOG + text]);
}
