import fc from "fast-check";
import { expect, test } from "vitest";
import { checkMail } from "./check-mail.ts";
import { type Letter, recipientsOf } from "./letter.ts";

const MAIL = { to: "ann@example.com", subject: "s" };
const to = (given) => checkMail({ ...MAIL, to: given }).letter.to.map(({ name, address }) => `${name}|${address}`);

test.each([
  [" ann@Example.COM\n", ["|ann@example.com"]],
  ["Ann Lee <ann@example.com>", ["Ann Lee|ann@example.com"]],
  ["Lee, Ann <ann@example.com>", ["Lee, Ann|ann@example.com"]],
  ['"Lee, Ann" <ann@example.com>; bob@localhost;', ["Lee, Ann|ann@example.com", "|bob@localhost"]],
  ["o'neil+x@příklad.cz, b@example.com", ["|o'neil+x@xn--pklad-zsa96e.cz", "|b@example.com"]],
  [[{ name: "A\r\nBcc: x@example.com", address: "a@example.com" }], ["A Bcc: x@example.com|a@example.com"]],
])("the addresses %j are read as they are meant", (given, expected) => {
  expect(to(given)).toEqual(expected);
});

test.each([
  "",
  "ann",
  "ann@",
  "ann@example..com",
  "a@example.com b@example.com",
  "ann, b@example.com",
  "a@example.com\r\nBcc: b@example.com",
  "group: a@example.com, b@example.com;",
  { address: "a@example.com>\r\nRCPT TO:<b@example.com" },
])("%j is refused as an address", (given) => {
  expect(() => to(given)).toThrow(/^job.mail was refused: to: .* is not an address such as/s);
});

test.each([
  [{ to: [] }, "it has 0 recipients"],
  [{ cc: Array.from({ length: 100 }, (_, index) => `a${index}@example.com`) }, "it has 101 recipients"],
  [{ subject: undefined }, "subject"],
  [{ headers: {} }, "headers"],
  [{ text: { path: "/etc/hostname" } }, "text"],
  [{ attachments: [{ filename: "a", path: "/etc/hostname" }] }, "No path or URL is ever read"],
  [{ attachments: [{ filename: "a", content: { href: "http://127.0.0.1:1/" } }] }, "No path or URL is ever read"],
  [{ attachments: [{ filename: "a", content: "ž", encoding: "base64" }] }, "is not base64"],
  [{ text: "x", attachments: [{ filename: "a", content: new Uint8Array(10 * 2 ** 20) }] }, "the limit is 10485760"],
])("a faulty mail is refused with its cause: %#", (fields, cause) => {
  expect(() => checkMail({ ...MAIL, ...fields })).toThrow(cause);
});

test("whatever is accepted has no control character in a header, and no recipient twice", () => {
  const part = fc.constantFrom("a@b.c", "A@b.c", "\r\n", "<", ">", ",", '"', " ", ":", ";", "(", ")", "\\", "x", "\0");
  const text = fc.array(part, { maxLength: 6 }).map((parts) => parts.join(""));
  let accepted = 0;
  const check = (given, subject) => {
    let letter: Letter;
    try {
      ({ letter } = checkMail({ to: `${given}a@b.c`, subject }));
    } catch (error) {
      expect(error.message).toMatch(/^job.mail was refused/);
      return;
    }
    accepted++;
    expect([letter.subject, ...letter.to.flatMap(Object.values)].join("")).not.toMatch(/\p{Cc}/u);
    const recipients = recipientsOf(letter).map((address) => address.toLowerCase());
    expect(recipients).toEqual([...new Set(recipients)]);
  };
  fc.assert(fc.property(text, text, check), { seed: 7, numRuns: 1000 });
  expect(accepted).toBeGreaterThan(100);
});
