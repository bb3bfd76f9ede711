import { expect, test } from "vitest";
import { forPeople } from "./node-log.ts";

const line = (more) => JSON.stringify({ level: "warn", time: "2027-01-31T08:00:01.250Z", node: "north", ...more });

test("a terminal gets the time, the level, the message and then the fields", () => {
  expect(forPeople(line({ file: "a.ts", by: "a b", line: 2, msg: 'no "x"' }))).toBe(
    '08:00:01Z warn  no "x"  file=a.ts by="a b" line=2\n',
  );
});

test("a user's text can neither add a line to a terminal's log nor steer it", () => {
  expect(forPeople(line({ "\u001b": "\u009b", msg: "a\nb\u001b[2J\u202e" }))).toBe(
    "08:00:01Z warn  a\\u000ab\\u001b[2J\\u202e  \\u001b=\\u009b\n",
  );
});
