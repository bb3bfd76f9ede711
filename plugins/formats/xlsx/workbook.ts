import { posix } from "node:path";
import { DataError } from "@millrace/sdk";
import { MAX_HELD_PART, MAX_RECORD } from "../limits.ts";
import { type Attributes, localName } from "../xml/scan.ts";
import type { Archive } from "./archive.ts";
import { type Epoch, fromStored, type Style, styleOf } from "./cells.ts";

export interface Sheet {
  name: string;
  path: string;
  visible: boolean;
}

export interface Workbook {
  archive: Archive;
  sheets: Sheet[];
  epoch: Epoch;
  styles: Style[];
  /** The texts that cells refer to by their index. */
  texts: string[];
}

export async function readWorkbook(archive: Archive): Promise<Workbook> {
  const main = [...(await relations(archive, "")).values()].find(({ type }) => type === "officeDocument");
  if (!main) throw new DataError("the input is not an .xlsx workbook: it names no main part");
  const related = await relations(archive, main.path);
  const book: Workbook = { archive, sheets: [], epoch: 1900, styles: [], texts: [] };
  await eachElement(archive, main.path, (name, attributes) => {
    if (name === "workbookPr" && /^(1|true)$/.test(attributes.date1904 ?? "")) book.epoch = 1904;
    if (name !== "sheet") return;
    const part = related.get(Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1]);
    const visible = (attributes.state ?? "visible") === "visible";
    if (part?.type === "worksheet") book.sheets.push({ name: attributes.name ?? "", path: part.path, visible });
  });
  const [styles, texts] = ["styles", "sharedStrings"].map((sought) =>
    [...related.values()].find(({ type }) => type === sought),
  );
  if (styles) book.styles = await readStyles(archive, styles.path);
  if (texts) book.texts = await readTexts(archive, texts.path);
  return book;
}

function eachElement(
  archive: Archive,
  path: string,
  see: (name: string, attributes: Attributes) => void,
): Promise<void> {
  return archive.visit(path, MAX_RECORD, { open: (name, attributes) => see(localName(name), attributes) });
}

/** The parts that one part refers to, by their ids. */
async function relations(archive: Archive, path: string): Promise<Map<unknown, { type: string; path: string }>> {
  const { dir, base } = posix.parse(path);
  const found = new Map<unknown, { type: string; path: string }>();
  await eachElement(archive, posix.join(dir, "_rels", `${base}.rels`), (_, { Id, Type = "", Target }) => {
    if (Target) found.set(Id, { type: posix.basename(Type), path: posix.resolve("/", dir, Target).slice(1) });
  });
  return found;
}

async function readStyles(archive: Archive, path: string): Promise<Style[]> {
  const codes = new Map<string | undefined, string | undefined>();
  const styles: Style[] = [];
  let inCellStyles = false;
  await eachElement(archive, path, (name, { numFmtId, formatCode }) => {
    if (name === "numFmt") codes.set(numFmtId, formatCode);
    else if (name === "cellXfs" || name === "cellStyleXfs") inCellStyles = name === "cellXfs";
    else if (name === "xf" && inCellStyles) styles.push(styleOf(Number(numFmtId), codes.get(numFmtId)));
  });
  return styles;
}

async function readTexts(archive: Archive, path: string): Promise<string[]> {
  const texts: string[] = [];
  const content = new CellText();
  await archive.visit(path, MAX_HELD_PART, {
    open: (name) => content.open(localName(name)),
    text: (text) => content.add(text),
    close(name) {
      content.close(localName(name));
      if (localName(name) === "si") texts.push(content.take());
    },
  });
  return texts;
}

/** Gathers a cell's value, or the runs of its text without their phonetic guides. */
export class CellText {
  #text = "";
  #wanted = false;
  #phonetic = false;

  open(name: string): void {
    if (name === "rPh") this.#phonetic = true;
    this.#wanted = (name === "t" || name === "v") && !this.#phonetic;
  }

  add(text: string): void {
    if (this.#wanted) this.#text += text;
  }

  close(name: string): void {
    if (name === "rPh") this.#phonetic = false;
    this.#wanted = false;
  }

  take(): string {
    const text = fromStored(this.#text);
    this.#text = "";
    return text;
  }
}
