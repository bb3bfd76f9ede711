import { expect, test } from "vitest";
import { securityOf } from "./transport.ts";

const verified = { tls: { rejectUnauthorized: true } };

test.each([
  [{ host: "smtp.example.com" }, { port: 587, secure: false, requireTLS: true, ...verified }],
  [{ host: "127.0.0.1.example.com" }, { requireTLS: true, ...verified }],
  [
    { host: "smtp.example.com", port: 465 },
    { secure: true, ...verified },
  ],
  [
    { host: "localhost", secure: true },
    { port: 465, secure: true, ...verified },
  ],
  [
    { host: "localhost", starttls: true },
    { requireTLS: true, ...verified },
  ],
  [
    { host: "::1", port: 25 },
    { requireTLS: false, ignoreTLS: false, tls: { rejectUnauthorized: false } },
  ],
  [
    { host: "relay.example.com", starttls: false },
    { requireTLS: false, ignoreTLS: true },
  ],
])("the settings %j get the security that they ask for", (smtp, expected) => {
  expect(securityOf(smtp)).toMatchObject(expected);
});
