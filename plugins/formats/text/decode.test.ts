import { expect, test } from "vitest";
import { tryFormat } from "../../../test/support/formats.ts";

const csv = tryFormat("csv");
const xml = tryFormat("xml");
const bytes = (text) => Buffer.from(text, "latin1");

test("the encoding is the definition's, or else the sender's, or else the input's own", async () => {
  const input = bytes('<?xml version="1.0" encoding="ISO-8859-15"?><a>\xa4</a>');
  expect(await xml.values(input)).toEqual(["€"]);
  expect(await xml.values(input, {}, { charset: "latin1" })).toEqual(["¤"]);
  expect(await xml.values(input, { encoding: "iso-8859-5" }, { charset: "latin1" })).toEqual(["Є"]);
});

test("windows-1252 has its euro sign", async () => {
  expect(await csv.values(bytes("a\n\x80"), { encoding: "windows-1252" })).toEqual([{ a: "€" }]);
});

test("a byte-order mark is believed over a setting", async () => {
  expect(await csv.values("\ufeffa\nü", { encoding: "windows-1252" })).toEqual([{ a: "ü" }]);
});

test("bytes that do not fit are refused with their line and the setting, wherever the chunks end", async () => {
  const input = bytes("a\n\xc3\xbc\nM\xfcller\nx\xfc\n");
  for (let at = 0; at < input.length; at++) {
    expect(await csv.refusal([input.subarray(0, at), input.subarray(at)])).toMatch(
      /^line 3: .*encoding UTF-8, the default. Set parse.encoding/,
    );
  }
});

test.each([
  ["half a character at the end", bytes("a\n\xc3"), {}],
  ["UTF-16 with no mark", Buffer.from("a,b\n1,2", "utf16le"), {}],
  ["a letter that ASCII lacks", bytes("a\n\xfc"), { charset: "us-ascii" }],
  ["a byte that windows-1252 lacks", bytes("a\n\x81"), { charset: "windows-1252" }],
  ["a charset that nobody knows", "a\n1", { charset: "klingon" }],
])("%s is refused, not garbled", async (_, input, source) => {
  expect(await csv.refusal(input, {}, source)).toMatch(/Set parse.encoding/);
});

test("an unknown encoding is refused in the options", async () => {
  await expect(csv.read("", { encoding: "utf-9" })).rejects.toThrow(/options.encoding: is not a known encoding/);
});
