import { expect, test } from "vitest";
import { ExecutedJob } from "./job.ts";

/** What a later attempt saves of a step around one that was saved before, with this answer. */
async function savedAround(inner) {
  const saved = [];
  const ask = async (_id, question) => {
    if (question.ask === "save-step") saved.push(question);
    return question.name === "inner" ? inner : {};
  };
  const job = new ExecutedJob([1, "p.a", 2, 1, "null"], "q", {}, { ask });
  await job.step("outer", () => job.step("inner", () => expect.unreachable()));
  return saved;
}

const added = '[["mail",{"to":"ann@example.com"}]]';

test("a step saves what the saved steps inside it had added", async () => {
  expect(await savedAround({ value: "", added })).toMatchObject([{ name: "outer", added }]);
});

test("it asks for encryption if one of those was encrypted", async () => {
  expect(await savedAround({ value: "", added, secrets: [] })).toMatchObject([{ added, secrets: [] }]);
});

test("what a saved step had added counts toward the limit on the size of children", async () => {
  const child = `[null,{"activity":"p.b","input":"${"x".repeat(1_000_000)}"}]`;
  const ask = async () => ({ value: "", added: `[${Array(33).fill(child)}]` });
  const job = new ExecutedJob([1, "p.a", 2, 1, "null"], "q", {}, { ask });
  for (const name of "abc") await job.step(name, () => expect.unreachable());
  job.enqueue("p.b", "x".repeat(500_000));
  expect(() => job.enqueue("p.b", "x".repeat(500_000))).toThrow("of 100 MB together");
});
