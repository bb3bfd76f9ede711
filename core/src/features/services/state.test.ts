import { ServiceState } from "@millrace/sdk/api";
import fc from "fast-check";
import { expect, test } from "vitest";
import { nextState, settledState } from "./state.ts";

const ALLOWED = {
  "waiting-to-run": ["running", "stopped", "disabled", "not-running"],
  running: ["waiting-to-run", "waiting-to-stop", "not-responding"],
  "waiting-to-stop": ["stopped", "disabled", "not-responding"],
  stopped: ["waiting-to-run", "disabled"],
  disabled: ["waiting-to-run"],
  "not-responding": ["running", "waiting-to-stop", "waiting-to-run", "stopped", "disabled"],
  "not-running": ["running", "stopped", "disabled"],
};

const ALL_FACTS = ["run", "stop", "disable"].flatMap((wish) =>
  ["none", "answering", "unresponsive"].flatMap((cycle) => [true, false].map((overdue) => ({ wish, cycle, overdue }))),
);

test.each(ServiceState.options)("%s changes in exactly the ways that the table lists", (state) => {
  const reached = new Set(ALL_FACTS.map((facts) => nextState(state, facts)));
  expect(reached).toEqual(new Set([state, ...ALLOWED[state]]));
});

test("whatever has happened before, the state settles, and agrees with the latest facts", () => {
  const history = fc.array(fc.constantFrom(...ALL_FACTS), { minLength: 1 });
  const property = fc.property(history, (all) => {
    const state = all.reduce(settledState, "waiting-to-run");
    const { wish, cycle, overdue } = all.at(-1);
    const atRest = {
      run: overdue ? ["not-running"] : ["waiting-to-run", "not-running"],
      stop: ["stopped"],
      disable: ["disabled"],
    };
    const answering = wish === "run" ? ["running", "waiting-to-stop"] : ["waiting-to-stop"];
    expect({ none: atRest[wish], answering, unresponsive: ["not-responding"] }[cycle]).toContain(state);
  });
  fc.assert(property, { seed: 7, numRuns: 1000 });
});

test("a service that is resumed while it is stopping does not go back to running", () => {
  expect(settledState("waiting-to-stop", { wish: "run", cycle: "answering", overdue: false })).toBe("waiting-to-stop");
});
