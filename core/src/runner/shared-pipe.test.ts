import fc from "fast-check";
import { expect, test } from "vitest";
import { SharedPipe } from "./shared-pipe.ts";

function ends() {
  const runner = new SharedPipe();
  return { runner, thread: new SharedPipe(runner.memory) };
}

test("lines of any length come through whole and in order, also where the counters wrap around", () => {
  const line = fc
    .tuple(fc.string({ unit: fc.constantFrom("a", "é", "€", "😀"), minLength: 1 }), fc.constantFrom(1, 999, 50_000))
    .map(([text, times]) => text.repeat(times));
  const start = fc.constantFrom(0, 2 ** 31 - 5, -5);
  fc.assert(
    fc.property(fc.array(fc.tuple(line, fc.boolean())), start, (writes, written) => {
      const { runner, thread } = ends();
      new Int32Array(runner.memory).fill(written, 0, 2);
      const read = [];
      const drain = () => read.push(runner.readLines());
      for (const [text, thenRead] of writes) {
        thread.writeLine(text, drain);
        if (thenRead) drain();
      }
      drain();
      expect(read.filter(Boolean).join("\n") === writes.map(([text]) => text).join("\n")).toBe(true);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test("each job of a batch either starts or is withdrawn, never both", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(999), fc.nat(999))), (batches) => {
      const { runner, thread } = ends();
      for (const [count, tries] of batches) {
        const series = runner.issueTickets(count);
        const started = Array.from({ length: tries }).filter(() => thread.takeTicket(series)).length;
        expect([started, runner.withdrawTickets()]).toEqual([Math.min(count, tries), count - started]);
        expect(thread.takeTicket(series)).toBe(false);
      }
    }),
    { seed: 1 },
  );
});

test("a batch cannot use the tickets of the next", () => {
  const { runner, thread } = ends();
  const [old, next] = [runner.issueTickets(5), runner.issueTickets(5)];
  expect([thread.takeTicket(old), thread.takeTicket(next)]).toEqual([false, true]);
});
