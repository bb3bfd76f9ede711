import { expect, test } from "vitest";
import { checkWebhook, signWebhook } from "./webhooks.ts";

const now = Date.UTC(2027, 0, 5);
const body = Buffer.from('{"order":1}');
const standard = { scheme: "standard-webhooks", secret: `whsec_${btoa("a secret of some length")}` };
const github = { scheme: "github", secret: "any text" };
const signed = (key, id = "msg_1") => signWebhook(key, { id, now }, [body]);

function check(key, headers, at = now) {
  const checking = checkWebhook(key, new Headers(headers), at);
  checking.update(body);
  checking.end();
  return checking.id;
}

test.for([standard, github])(
  "$scheme gives the id of what the same secret signed, and refuses another's",
  async (key) => {
    expect(check(key, await signed(key))).toBe("msg_1");
    const headers = await signed({ ...key, secret: btoa("another") });
    expect(() => check(key, headers)).toThrow("does not fit the body");
    expect(() => check(key, {})).toThrow("is missing");
  },
);

test("the id and the time are signed too", async () => {
  const headers = await signed(standard);
  expect(() => check(standard, { ...headers, "webhook-id": "msg_2" })).toThrow("does not fit");
  expect(() => check(standard, { ...headers, "webhook-timestamp": now / 1000 + 1 })).toThrow("does not fit");
});

test("a signature is good for five minutes either way", async () => {
  const headers = await signed(standard);
  expect(check(standard, headers, now + 300_000)).toBe("msg_1");
  expect(() => check(standard, headers, now + 301_000)).toThrow("301 s in the past");
  expect(() => check(standard, headers, now - 301_000)).toThrow("301 s in the future");
});

test("one right signature among several is enough, and a cut one is not", async () => {
  const headers = await signed(standard);
  const right = headers["webhook-signature"];
  expect(check(standard, { ...headers, "webhook-signature": `v1a,AAAA v1,AAAA ${right}` })).toBe("msg_1");
  for (const cut of ["v1,", right.slice(0, 20)]) {
    expect(() => check(standard, { ...headers, "webhook-signature": cut })).toThrow("does not fit");
  }
});

test("a secret that could not be a key is a fault of the definition, and is not shown", async () => {
  const headers = await signed(standard);
  expect(() => check({ ...standard, secret: "not base64!" }, headers)).toThrow(/^a secret for .* before it$/);
  await expect(signed({ ...github, secret: "" })).rejects.toThrow("must not be empty");
});
