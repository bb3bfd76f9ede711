import fc from "fast-check";
import { expect, test } from "vitest";
import { blame, resultOfEnd } from "./blame.ts";
import { SUSPICION } from "./held-job.ts";

const error = { message: "crashed" };
const timeout = { cause: "timeout", after: "1s" };
const job = (more = {}) => ({ suspicion: SUSPICION.none, ...more });

test("a job is charged for a crash only if it had the place to itself, and a poisonous one by its third run", () => {
  const crashes = fc.array(fc.constantFrom("thread", "runner"), { minLength: 3, maxLength: 3 });
  fc.assert(
    fc.property(crashes, (places) => {
      const poisonous = job();
      const kinds = places.map((of) => {
        const onlyJobEver = poisonous.suspicion === SUSPICION.newRunner;
        const result = blame(poisonous, error, { of, onlyJobEver });
        expect(result.kind).toBe(onlyJobEver ? "failed" : "interrupted");
        poisonous.suspicion = result.suspicion;
        return result.kind;
      });
      expect(kinds).toContain("failed");
    }),
    { seed: 1 },
  );
});

test.each([[{ of: "asked" }], [{ of: "stuck" }], [{ of: "lease" }], [{ of: "runner", error, solo: false }]])(
  "the end %j does not charge even a thread's first job",
  (end) => {
    expect(resultOfEnd(job(), end, { jobsEver: 1, blockedForAll: false }).kind).toBe("interrupted");
  },
);

test("a job that timed out and took its runner with it is retried in a runner of its own", () => {
  const scene = { jobsEver: 5, blockedForAll: false };
  expect(resultOfEnd(job({ stop: timeout }), { of: "stuck" }, scene)).toMatchObject({
    kind: "failed",
    suspicion: SUSPICION.ownRunner,
  });
  expect(resultOfEnd(job({ stop: timeout }), { of: "asked" }, scene).suspicion).toBeUndefined();
});

test("in a shared thread that was blocked, a timeout proves nothing, and a cancel still holds", () => {
  const kindOf = (stop) => resultOfEnd(job({ stop }), { of: "asked" }, { jobsEver: 2, blockedForAll: true }).kind;
  expect([kindOf(timeout), kindOf({ cause: "cancel" })]).toEqual(["interrupted", "cancelled"]);
});
