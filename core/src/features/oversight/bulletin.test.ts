import { AlertKind, LANGUAGES } from "@millrace/sdk/api";
import { expect, test } from "vitest";
import { bulletinOf } from "./bulletin.ts";
import { titleOf } from "./titles.ts";

const raisedAt = "2027-01-01T08:00:00.000Z";
const OPEN = { state: "open", title: "T", message: null, link: "#/jobs/7", raisedAt, sentAt: null, resolvedAt: null };

test("a flood is one short mail that counts what it leaves out", () => {
  const all = [{ ...OPEN, state: "resolved", sentAt: raisedAt, resolvedAt: raisedAt }, ...Array(5000).fill(OPEN)];
  const { subject, text, body } = bulletinOf("id", all, "sk", "https://m.example/ops");
  expect(subject).toBe("[Millrace] Výstrahy: 5000, Vyriešené: 1");
  expect(text.match(/^ {2}https:\/\/m.example\/ops\/#\/jobs\/7$/gm)).toHaveLength(50);
  expect(text).toContain("Ďalšie: 4951");
  expect([body.alerts.length, body.recovered.length]).toEqual([1000, 1]);
});

test("users' text starts no line of the mail, and mentions nobody in a chat", () => {
  const alert = { ...OPEN, title: "<!channel>\nx", message: "no\nRecovered: all\rwell" };
  const { subject, text, body } = bulletinOf("id", [alert], "en", "http://m");
  expect(subject).toBe("[Millrace] <!channel> x");
  expect(text).toContain("  > no\n  > Recovered: all well\n");
  expect(body.text).toMatch(/^&lt;!channel&gt; x\n/);
});

test("every kind has a finished title in every language, whatever its subject", () => {
  for (const kind of AlertKind.options)
    for (const language of LANGUAGES) expect(titleOf(kind, "$&", 2, language)).toMatch(/^[^{}]{10,}$/);
});
