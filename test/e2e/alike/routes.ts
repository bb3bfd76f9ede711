import { expect, test } from "vitest";
import { refusal } from "../api/trial.ts";

/** What must hold for every operation in the OpenAPI document. */
export async function testRoutes({ node, samples }) {
  const { paths } = await node.get("/openapi.json");
  const operations = Object.entries(paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({
        ...operation,
        id: operation.operationId,
        method: method.toUpperCase(),
        path: path.slice("/api/v1".length),
        query: operation.parameters.filter((parameter) => parameter.in === "query").map(({ name }) => name),
      })),
    )
    // Signing in follows a provider's rules, and signing out needs a session.
    .filter(({ path }) => !path.startsWith("/sign-"));
  const sampleOf = ({ path }) => samples[path.split("/")[1]];
  const pathOf = (operation, first = sampleOf(operation) ?? 1) =>
    operation.path.replace(/\{\w+\}/, first).replace(/\{\w+\}/, "1");
  const reads = operations.filter(({ method, id }) => method === "GET" && !id.startsWith("stream"));
  const answerOf = ({ responses }) => responses[200]?.content?.["application/json"]?.schema;
  const lists = reads.filter((operation) => answerOf(operation)?.properties?.items);

  test("a misspelt name in a path is a 404 that suggests the right one", async () => {
    // These make what they name, or take the name as a field of what they make.
    const making = /^(save|enqueue|preview)/;
    for (const operation of operations.filter(({ path, id }) => path.includes("{name}") && !making.test(id))) {
      const name = sampleOf(operation);
      const answer = await node.request(operation.method, pathOf(operation, `${name.toUpperCase()}x`));
      expect(refusal(answer, 404), operation.id).toMatch(
        new RegExp(`^the \\w+ "${name.toUpperCase()}x" is unknown. Did you mean "${name}"\\?$`),
      );
    }
  });

  test("an id that is unknown or malformed is a 404 that quotes it", async () => {
    for (const operation of operations.filter(({ path }) => path.includes("{id}"))) {
      for (const id of ["99999", "0", "1e3", "x"]) {
        const path = pathOf({ ...operation, path: operation.path.replace("{id}", id) });
        expect(refusal(await node.request(operation.method, path), 404), operation.id).toMatch(
          new RegExp(`^there is no [a-z ]+ "${id}". Check its id: `),
        );
      }
    }
  });

  test("whatever is saved under a name refuses a bad one in the same words", async () => {
    for (const operation of operations.filter(({ id, path }) => id.startsWith("save") && path.includes("{name}"))) {
      const answer = await node.request("PUT", pathOf(operation, "a%20b"), {});
      expect(refusal(answer, 422, "name"), operation.id).toMatch(/^name: "a b" must be 1 to 128 letters/);
    }
  });

  test("an unknown parameter, and an unknown field, is a 422 that names it", async () => {
    for (const operation of operations) {
      const { id, method, requestBody } = operation;
      const answer = await node.request(method, `${pathOf(operation)}?stray=1`);
      expect(refusal(answer, 422, "stray"), id).toContain('the parameter "stray" is unknown');
      // The body of the one is an activity's input, and the other needs a user.
      if (method === "GET" || ["enqueueInput", "changeOwnPassword"].includes(id) || requestBody?.content["*/*"])
        continue;
      const withField = await node.request(method, pathOf(operation), { stray: 1 });
      expect(refusal(withField, 422, "stray"), id).toContain('the field "stray" is unknown');
    }
  });

  test("a read takes a blank parameter for absent, and refuses an unknown name in a filter", async () => {
    const kinds = ["queue", "activity", "rule", "flow", "profile", "service", "parent"];
    for (const operation of reads) {
      await node.get(`${pathOf(operation)}?${operation.query.map((name) => `${name}=`).join("&")}`);
      for (const name of operation.query.filter((each) => kinds.includes(each))) {
        const answer = await node.request("GET", `${pathOf(operation)}?${name}=nowhere`);
        expect(refusal(answer, 422, name), operation.id).toContain('"nowhere" is unknown');
      }
    }
  });

  test("every list gives the same items in small pages as in one, and refuses a bad limit or cursor", async () => {
    expect(lists.length).toBeGreaterThan(40);
    for (const operation of lists) {
      const { id, query } = operation;
      expect(answerOf(operation).required, id).toContain("next");
      // It sums up a bounded number of jobs.
      if (id === "groupQueueErrors") continue;
      expect(query, id).toEqual(expect.arrayContaining(["limit", "cursor"]));
      const path = pathOf(operation);
      for (const bad of ["limit=0", "limit=1001", "limit=1.5", "cursor=-"])
        refusal(await node.request("GET", `${path}?${bad}`), 422, bad.split("=")[0]);

      const keys = (items) => items.map((item) => item.id ?? item.name ?? item.jobId ?? item.version ?? item);
      const whole = keys((await node.get(`${path}?limit=1000`)).items);
      const limit = Math.ceil(whole.length / 3) || 1;
      const paged = [];
      for (let cursor = ""; cursor !== null; ) {
        const { items, next } = await node.get(`${path}?limit=${limit}&cursor=${cursor}`);
        expect(items.length, id).toBeLessThanOrEqual(limit);
        paged.push(...keys(items));
        cursor = next;
      }
      // Services may have added jobs at the top meanwhile.
      expect(paged.slice(paged.length - whole.length), id).toEqual(whole);
    }
  });

  test("ids are strings, instants are dates and times, and durations have the one grammar", () => {
    const faults = new Set();
    function walk(schema, name, id) {
      if (typeof schema !== "object") return;
      const text = JSON.stringify(schema);
      const isNumbered = /^(batchId|revisionId)$/.test(name) || id === "listBatches";
      if (/^id$|Ids?$/.test(name) && !isNumbered && !text.includes('"string"')) faults.add(`${id} ${name}`);
      if (/[a-z]At$/.test(name) && !text.includes("date-time")) faults.add(`${id} ${name}`);
      if (/^(timeout|delay|keep|every|settle|expiresIn)$/.test(name) && !text.includes("millrace-duration"))
        faults.add(`${id} ${name}`);
      for (const [field, inner] of Object.entries(schema.properties ?? {})) walk(inner, field, id);
      for (const inner of [schema.items, schema.additionalProperties, schema.anyOf, schema.oneOf].flat())
        walk(inner, "", id);
    }
    for (const { id, requestBody, responses } of operations)
      for (const part of [requestBody, ...Object.values(responses)])
        walk(part?.content?.["application/json"]?.schema, "", id);
    expect([...faults]).toEqual([]);
  });
}
