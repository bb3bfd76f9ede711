import { resolve } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fillName, fillText, fillUrl, template } from "./placeholders.ts";
import { PermanentError } from "./verdicts.ts";

const values = {
  jobId: "7",
  profile: "orders",
  name: "a.b.csv",
  extension: "json",
  receivedAt: "2027-01-05T09:30:00.000Z",
};
const hostile = fc.string({ unit: fc.constantFrom(..."./\\%2e?#@:\n\0 a\ud800"), minLength: 1, maxLength: 6 });

function unlessRefused(fill) {
  try {
    return fill();
  } catch (error) {
    if (!(error instanceof PermanentError)) throw error;
  }
}

test("each placeholder gets its value", () => {
  const record = { customer: { id: 12345678901234567890n } };
  expect(fillText("{profile}-{jobId}-{date}T{time}-{stem}.{extension} {name}", values)).toBe(
    "orders-7-20270105T093000-a.b.json a.b.csv",
  );
  expect(fillText("{index}:{record.customer.id}", { ...values, index: 2, record })).toBe("2:12345678901234567890");
});

test("a placeholder without a value says why", () => {
  expect(() => fillText("{name}", { ...values, name: undefined })).toThrow("without a file name");
  expect(() => fillText("{record.id}", values)).toThrow("per: record");
  for (const field of ["missing", "list", "object", "constructor"]) {
    const record = { list: [1], object: {} };
    expect(() => fillText(`{record.${field}}`, { ...values, index: 1, record })).toThrow("no text or number");
  }
});

test("a template with an unknown placeholder is refused", () => {
  expect(template().safeParse("{jobId}/{record.Order No}").success).toBe(true);
  expect(template().safeParse("{jobid}.json").error.issues[0].message).toContain("jobId");
});

test("no value leads a name out of its folder, or into a further one", () => {
  fc.assert(
    fc.property(hostile, (name) => {
      const filled = fillName("{date}/{name}", { ...values, name });
      expect(resolve("/out", filled)).toMatch(/^\/out\/20270105\/[^./\0][^/\0]*$/);
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(() => fillName("../{jobId}", values)).toThrow("not a name inside the folder");
  expect(() => fillName("{name}", { ...values, name: "é".repeat(128) })).toThrow("over 255 bytes");
});

test("no value changes a URL's host, or the path around it", () => {
  fc.assert(
    fc.property(hostile, (name) => {
      const url = unlessRefused(() => fillUrl("https://erp.test/in/{name}/lines?from={name}", { ...values, name }));
      if (url) expect(url.href).toMatch(/^https:\/\/erp\.test\/in\/[^/?#]+\/lines\?from=[^&#]+$/);
      else expect(name).toMatch(/^\.\.?$/);
    }),
    { seed: 1, numRuns: 500 },
  );
  for (const url of ["https://{name}.test/", "https://erp.test{name}", "{name}://erp.test/"]) {
    expect(() => fillUrl(url, values)).toThrow("must be fixed");
  }
});
