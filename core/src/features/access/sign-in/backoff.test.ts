import { expect, test } from "vitest";
import { BACKOFFS, networkOf, waitLeft, withFailure } from "./backoff.ts";

const failing = (backoff, times) =>
  Array.from({ length: times }).reduce((tally) => withFailure(backoff, tally, 0), undefined);

test("the wait begins at a second, doubles, and has a longest", () => {
  const waits = [4, 5, 6, 7, 1000].map((times) => waitLeft(BACKOFFS.guesser, failing(BACKOFFS.guesser, times), 0));
  expect(waits).toEqual([0, 1000, 2000, 4000, 900_000]);
});

test("however many guess at a name, nobody waits for it longer than 30 s", () => {
  const tally = failing(BACKOFFS.name, 10_000);
  expect([0, 29_000, 30_000].map((now) => waitLeft(BACKOFFS.name, tally, now))).toEqual([30_000, 1000, 0]);
});

test("failures are forgiven one by one, and waiting out the longest wait forgives none", () => {
  for (const backoff of Object.values(BACKOFFS)) {
    const tally = failing(backoff, 1000);
    expect(withFailure(backoff, tally, backoff.longest).failures).toBe(tally.failures);
    expect(withFailure(backoff, tally, 3 * backoff.forgiveEvery).failures).toBe(tally.failures - 2);
    expect(withFailure(backoff, tally, 86_400_000).failures).toBe(1);
  }
});

test.each([
  ["192.0.2.7", "192.0.2.7"],
  ["2001:DB8:0:1:a:b:c:d", "2001:db8:0:1::/64"],
  ["2001:db8::1:0:0:0:9", "2001:db8:0:1::/64"],
  ["fe80::1%eth0", "fe80:0:0:0::/64"],
  ["::1", "0:0:0:0::/64"],
])("%s is counted as %s", (address, network) => expect(networkOf(address)).toBe(network));
