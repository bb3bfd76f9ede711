import { expect, test } from "vitest";
import { proxyList } from "../../core/src/routing/client-address.ts";
import { clientConfig } from "../../core/src/store/postgres/connections.ts";
import { packNotices, unpackNotices } from "../../core/src/store/postgres/notices.ts";
import { pathOf } from "../../web/src/api/client.ts";
import { parseRoute } from "../../web/src/shell/route.ts";
import { attempt, fuzz } from "./texts.ts";

test("any notification gives well-formed notices of the kinds that nodes send, or an error", () => {
  const jobs = {
    type: "jobs",
    queue: "q",
    activity: "a.b",
    context: "system",
    place: "",
    stage: "ready",
    count: 2,
    ids: [1, 2],
  };
  const sent = [jobs, { type: "due", at: 5 }, { type: "drain", node: "n" }];
  const forged = [
    { type: "lease", held: false },
    { type: "connection", up: false },
    { type: "constructor" },
    { type: "due" },
  ];
  const examples = packNotices("other", [...sent, ...forged]);
  expect([unpackNotices("own", examples[0]), unpackNotices("other", examples[0])]).toEqual([sent, []]);
  fuzz({ examples, pieces: ["[", "]", "{", "}", ",", '"', "1", "-", ".5", "null"], length: 8000 }, (text) => {
    const { value = [], error } = attempt(() => unpackNotices("own", text));
    if (error) expect(error).toBeInstanceOf(SyntaxError);
    for (const { type, at, ids, count, node } of value) {
      const whole = {
        jobs: () => ids.every(Number.isInteger) && count >= 0,
        due: () => Number.isFinite(at),
        drain: () => typeof node === "string",
      };
      expect(whole[type]()).toBe(true);
    }
  });
});

test("any --trust-proxy entry is a range, or is refused with an example", () => {
  fuzz(
    { examples: ["10.0.0.0/8", "fd00::1/64", "::ffff:1.2.3.4"], pieces: ["1", "0", ".", ":", "::", "/", "f", "255"] },
    (text) => {
      const { value, error } = attempt(() => proxyList([text]));
      if (error) expect(error.message.slice(-30)).toContain("such as 10.0.0.0/8");
      else expect(value.rules).toHaveLength(1);
    },
  );
});

test("any --database URL is taken, or is refused without being repeated", () => {
  const examples = ["postgres://user:pass%2Fword@db.test:5432/millrace?sslmode=require"];
  fuzz({ examples, pieces: ["/", "//", ":", "@", "?", "#", "=", "a"], length: 100_000 }, (text) => {
    const { value, error } = attempt(() => clientConfig(text, "test"));
    if (error) expect(error.message).toMatch(/^the URL in --database cannot be read\. Its form is/);
    else expect(value.connectionString === text).toBe(true);
  });
});

test("any fragment of the page's address gives names that stay in their place in a path", () => {
  const examples = ["#/jobs?state=broken&queue=a%20b", "#/jobs/17", "#/admin/tokens?cursor=3", "#/jobs/%2e%2E/users"];
  fuzz({ examples, pieces: ["#", "/", "jobs", "admin", "?", "&", "=", "..", "%2f", "1"] }, (text) => {
    const { path } = parseRoute(text);
    const { pathname } = new URL(pathOf("http://node.test/jobs", ...path.slice(0, 5)));
    expect(pathname.split("/").slice(2).map(decodeURIComponent)).toEqual(path.slice(0, 5));
  });
});
