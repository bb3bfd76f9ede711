import { expect, test } from "vitest";
import { ADMIN_TOKEN } from "../../kernel/caller.ts";
import { requestRate } from "./request-rate.ts";

function counter(rate) {
  const clock = { now: 1234.5678 };
  const count = requestRate(
    () => rate,
    () => clock.now,
  );
  const allowed = () => {
    for (let made = 0; ; made++) {
      try {
        count({ ...ADMIN_TOKEN, id: "token:1" });
      } catch ({ seconds }) {
        return { made, seconds };
      }
    }
  };
  return { clock, allowed };
}

test.each([1, 3, 7, 20_000])("a limit of %i may go at once, and no more after a long rest", (limit) => {
  const { clock, allowed } = counter({ limit, per: "10s" });
  expect(allowed().made).toBe(limit);
  clock.now += 3_600_000;
  expect(allowed().made).toBe(limit);
});

test("the limit comes back evenly, and a refused request costs nothing", () => {
  const { clock, allowed } = counter({ limit: 10, per: "1m" });
  expect(allowed()).toEqual({ made: 10, seconds: 6 });
  clock.now += 20_000;
  expect(allowed()).toEqual({ made: 3, seconds: 4 });
});
