import { z } from "@millrace/sdk";
import { jsonSchemaOf } from "@millrace/sdk/executor/json-schema";
import { expect, test } from "vitest";
import { parseOrRefuse } from "../refusal.ts";
import { compileInputCheck } from "./input-check.ts";

test.each([
  [z.iso.date(), "must be a date, such as 2027-01-31"],
  [z.iso.datetime(), "must be a date and time, such as 2027-01-31T09:30:00Z"],
  [z.email(), "must be a mail address"],
  [z.uuid(), "must be a UUID"],
  [z.string().regex(/^a/, "must begin with a"), "must begin with a"],
  [z.string().regex(/^a/), 'must match pattern "^a"'],
  [z.string().startsWith("a"), 'must match pattern "^a.*"'],
])("a text that is not of its format is refused in words: %#", (field, message) => {
  const input = { field: "31.12.2026" };
  const check = compileInputCheck(jsonSchemaOf(z.object({ field })));
  expect(() => check(input, JSON.stringify(input))).toThrow(`input.field: ${message}`);
});

test.each([
  [z.string().min(1), "", "must not be empty"],
  [z.string().max(2), "abc", "must have at most 2 characters"],
  [z.array(z.number()).min(2), [1], "must have at least 2 items"],
  [z.array(z.number()).max(2), [1, 2, 3], "must have at most 2 items"],
])("a length is refused in the same words as in a definition: %#", (field, value, message) => {
  const [schema, input] = [z.object({ field }), { field: value }];
  expect(() => compileInputCheck(jsonSchemaOf(schema))(input, JSON.stringify(input))).toThrow(`field: ${message}`);
  expect(() => parseOrRefuse(schema, input)).toThrow(`field: ${message}`);
});
