import { expect, test } from "vitest";
import { claimsThatCount } from "./role-rules.ts";

test.each([
  ["groups", [{ groups: ["x", "ops"] }], true],
  ["groups", [{}, { groups: "ops" }], true],
  ["groups", [{ groups: "devops" }], false],
  ["realm_access.roles", [{ realm_access: { roles: ["ops"] } }], true],
  ["realm_access.roles", [{ realm_access: null }], false],
  ["https://example.com/roles", [{ "https://example.com/roles": ["ops"] }], true],
  ["email", [{ email: "ops", email_verified: true }], true],
  ["email", [{ email: "ops", email_verified: "false" }], false],
  ["email", [{ email: "ops" }, { email: "other", email_verified: true }], false],
])("a rule that %s be ops, against %j, fits: %s", (claim, sources, fits) => {
  const asked = { claim, value: "ops" };
  expect(claimsThatCount([{ ...asked, role: "admin" }], sources)).toEqual(fits ? [asked] : []);
});
