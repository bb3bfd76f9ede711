import { inspect } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { REDACTED, Redactor, seek } from "./redactor.ts";

const redactorOf = (...values) => new Redactor(values.map(seek));
const awkward = fc.string({ unit: fc.constantFrom(..."aZ9 \"'`\\\n\t\x1b%+/&#?:@~!é€😀"), maxLength: 30 });
const value = fc.tuple(awkward, awkward).map(([start, end]) => `Q${start}needle${end}Q`);

const ENCODINGS = {
  plain: (text) => text,
  json: (text) => JSON.stringify(text).slice(1, -1),
  twice: (text) => JSON.stringify(JSON.stringify(text).slice(1, -1)).slice(1, -1),
  component: encodeURIComponent,
  form: (text) => new URLSearchParams({ a: text }).toString().slice(2),
  password: (text) => Object.assign(new URL("ftp://a@b"), { password: text }).password,
  inspected: (text) => inspect(text, { breakLength: Infinity }).slice(1, -1),
  hex: (text) => Buffer.from(text).toString("hex"),
  base64: (text) => Buffer.from(text).toString("base64"),
};

test.each(Object.keys(ENCODINGS))("a value goes whole in the encoding %s, and the text around it stays", (name) => {
  fc.assert(
    fc.property(value, (text) => {
      expect(redactorOf(text).text(`<${ENCODINGS[name](text)}>`)).toBe(`<${REDACTED}>`);
    }),
    { seed: 1 },
  );
});

test("among other bytes in base64, no whole byte of a value is left", () => {
  fc.assert(
    fc.property(value, fc.nat(5), fc.nat(5), fc.constantFrom("base64", "base64url"), (text, before, after, as) => {
      const encoded = Buffer.from("u".repeat(before) + text + "v".repeat(after)).toString(as);
      const [start, end] = redactorOf(text).text(encoded).split(REDACTED);
      expect(start.length * 6).toBeLessThan(before * 8 + 8);
      expect(end.replaceAll("=", "").length * 6).toBeLessThan(after * 8 + 12);
    }),
    { seed: 1 },
  );
});

test("of two values that overlap, no part is left", () => {
  expect(redactorOf("abcdef", "defghi", "cd").text("1 abcdefghi 2")).toBe(`1 ${REDACTED} 2`);
});

test("JSON stays JSON, whatever the value is", () => {
  const syntax = fc.constantFrom('"', "\\", "n", ",", '":', "{", "1", "true", "null", "u00", "e");
  fc.assert(
    fc.property(fc.jsonValue(), syntax, (data, text) => {
      expect(() => JSON.parse(redactorOf(text).json(JSON.stringify(data)))).not.toThrow();
    }),
    { seed: 1 },
  );
});

test("keys, numbers and a Buffer's bytes are redacted, and no entry or digit of the rest is lost", () => {
  const json = `{"first-key":1,"other-key":2,"pin":4711,"big":8202522731445525542,"bytes":[${Buffer.from("first-key").join()}]}`;
  expect(redactorOf("first-key", "other-key", "4711").json(json)).toBe(
    '{"[redacted]":1,"[redacted] 2":2,"pin":"[redacted]","big":8202522731445525542,"bytes":"[redacted]"}',
  );
});
