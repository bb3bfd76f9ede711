import { parseDuration } from "@millrace/sdk/duration";
import { stringifyJson } from "@millrace/sdk/json";
import { expect, test } from "vitest";
import { jsonOf } from "../../core/src/http/body.ts";
import { parseOrRefuse, Refusal } from "../../core/src/kernel/refusal.ts";
import { bearerOf } from "../../core/src/routing/bearer.ts";
import { Paging } from "../../core/src/routing/paging.ts";
import { ifVersion } from "../../core/src/routing/served.ts";
import { Wait } from "../../core/src/routing/starting.ts";
import { attempt, fuzz } from "./texts.ts";

const withHeader = (name, text) => ({ req: { header: (asked) => (asked === name ? text : undefined) }, get() {} });

function expectRefusal(error) {
  expect(error).toBeInstanceOf(Refusal);
  expect(error.message.length).toBeLessThan(1000);
}

test("any body is read as JSON.parse reads it but for its large integers, or is refused", () => {
  const examples = [
    '{"a":[1,-2.5e3,"x\\"y\\\\",null,true],"id":9007199254740993,"b":{"__proto__":12345678901234567890}}',
  ];
  const pieces = ["[", "]", "{", "}", ":", ",", '"', "\\", "9", "-", ".", "e", '"a":', "1e999", "9007199254740993,"];
  fuzz({ examples, pieces }, (text) => {
    const bytes = Buffer.from(text);
    const { value, error } = attempt(() => jsonOf(bytes));
    const native = attempt(() => (text === "" ? undefined : JSON.parse(String(bytes))));
    if (!error)
      return expect(value === undefined ? { value } : { value: JSON.parse(stringifyJson(value)) }).toEqual(
        JSON.parse(JSON.stringify(native)),
      );
    expectRefusal(error);
    if (!native.error) expect(error.message).toMatch(/digits|too large|levels|more than/);
    expect(error.message).not.toMatch(/Cannot read|is not iterable|call stack/);
  });
});

test("any duration is a whole number of milliseconds, or is refused", () => {
  fuzz({ examples: ["1.5s", "250ms", "3d"], pieces: ["0", "9", ".", "m", "s", "h", "d", "-", "e"] }, (text) => {
    const milliseconds = parseDuration(text);
    if (milliseconds !== undefined) expect([Number.isInteger(milliseconds), milliseconds >= 0]).toEqual([true, true]);
    const { error } = attempt(() => parseOrRefuse(Wait, { wait: text }));
    expect(error === undefined).toBe(milliseconds <= 300_000);
    if (error) expectRefusal(error);
  });
});

test("any If-Match is a version that it names, or is refused", () => {
  fuzz({ examples: ['W/"31"', '"3"', "*"], pieces: ['"', "W/", "1", "0", "*", ",", "-"] }, (text) => {
    const { value, error } = attempt(() => ifVersion(withHeader("if-match", text)));
    if (error) expectRefusal(error);
    else expect(value).toBe(text === "*" ? "any" : Number(text.replace(/^W\/|"/g, "")));
  });
});

test("any cursor or limit is a number in range, or is refused", () => {
  fuzz({ examples: ["1000", "900719925474099"], pieces: ["0", "9", "-", ".", "e", "x", "+"] }, (text) => {
    for (const [name, least, most] of [
      ["cursor", 0, Number.MAX_SAFE_INTEGER],
      ["limit", 1, 1000],
    ]) {
      const { value, error } = attempt(() => parseOrRefuse(Paging, { [name]: text })[name]);
      if (error) expectRefusal(error);
      else expect([value, Number.isInteger(value) && value >= least && value <= most]).toEqual([Number(text), true]);
    }
  });
});

test("any Authorization gives the token at its end, or none", () => {
  fuzz({ examples: ["Bearer  abc"], pieces: ["bearer ", "Basic ", "a", "="] }, (text) => {
    const token = bearerOf(withHeader("authorization", text));
    if (token !== undefined) expect(text.slice(0, -token.length).toLowerCase().trimEnd()).toBe("bearer");
  });
});
