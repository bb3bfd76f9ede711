import { expect, test } from "vitest";
import { inOurSpelling } from "./spellings.ts";

const login = { host: "mx", user: "ann@example.com", password: "p/w" };

test.each([
  ["smtp://127.0.0.1:2525", { host: "127.0.0.1", port: 2525 }],
  ["smtps://ann%40example.com:p%2Fw@mx/", { ...login, secure: true }],
  [
    { url: "smtp://[::1]:25", from: "a@b.c" },
    { host: "::1", port: 25, from: "a@b.c" },
  ],
  [{ host: "mx", auth: { user: login.user, pass: "p/w" } }, login],
  [{ host: "mx", username: login.user, password: "p/w" }, login],
  [
    { host: "mx", ignoreTLS: true, requireTLS: false },
    { host: "mx", starttls: false },
  ],
  [
    { host: "mx", tls: false },
    { host: "mx", starttls: false },
  ],
])("%j is understood", (given, ours) => {
  expect(inOurSpelling(given)).toEqual(ours);
});

test.each([
  { host: "a", url: "smtp://b" },
  { url: "smtp://mx?requireTLS=false" },
  { url: "smtp://ann:100%@mx" },
  { url: "https://mx" },
  { host: "mx", starttls: true, ignoreTLS: true },
  { host: "mx", tls: { rejectUnauthorized: false } },
])("%j is left for the schema to refuse", (given) => {
  expect(inOurSpelling(given)).toEqual(given);
});
