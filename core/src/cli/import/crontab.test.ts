import { expect, test } from "vitest";
import { readCrontab } from "./crontab.ts";
import { rulesOf } from "./crontab-rules.ts";

function imported(text, isSystem = undefined) {
  const { entries, faults } = readCrontab(text, isSystem);
  return { rules: rulesOf(entries, { prefix: "cron", timeZone: "UTC" }, faults), faults };
}
const only = (text) => imported(text).rules[0];

test("a plain line becomes a disabled rule that runs its program, described by the comment above it", () => {
  expect(only("# Nightly backup\r\n  30\t2 * * Mon-Fri  /opt/bin/backup.sh --full =x\r\n")).toMatchObject({
    name: "cron-backup",
    spec: {
      description: "Nightly backup",
      enabled: false,
      schedule: { type: "cron", expression: "30 2 * * Mon-Fri" },
      task: { activity: "shell.run", input: { program: "backup.sh", args: ["--full", "==x"] } },
    },
  });
});

test("CRON_TZ holds for the lines below it, @reboot is a start, and no two rules share a name", () => {
  const { rules } = imported('@reboot a-2\n@daily a\nCRON_TZ = "Asia/Tokyo"\n@daily a');
  expect(rules.map(({ name, spec }) => [name, spec.schedule.type, spec.timeZone])).toEqual([
    ["cron-a-2", "startup", "UTC"],
    ["cron-a", "cron", "UTC"],
    ["cron-a-3", "cron", "Asia/Tokyo"],
  ]);
});

test("variables, escaped percent signs and input reach the command as cron would pass them", () => {
  const text = `MAILTO=ops\nWHO = 'the $me'\nPGPASSWORD=x1\n* * * * * tee "$WHO" 100\\% | cat%one%two`;
  expect(only(text).spec.task.input).toEqual({
    program: "sh",
    args: ["-c", 'tee "$WHO" 100% | cat'],
    stdin: "one\ntwo\n",
    env: { WHO: "the $me" },
    secretEnv: { PGPASSWORD: "x1" },
  });
});

test("the user column is taken off when it is asked for, or a line names root", () => {
  const { rules } = imported("17 * * * * root cd / && run-parts --report /etc/cron.hourly\n@daily www-data /srv/tidy");
  expect(rules.map(({ name }) => name)).toEqual(["cron-cron.hourly", "cron-tidy"]);
  expect(rules[1].notes).toContainEqual(expect.stringContaining("as www-data"));
  expect(imported("@daily app /srv/tidy", true).rules[0].spec.task.input).toEqual({ program: "tidy", args: [] });
});

test("a stepped day with a weekday needs both to match, as in cron", () => {
  expect(only("0 0 */2 * 1 a").spec.schedule.expression).toBe("0 0 */2 * +1");
  expect(only("0 0 1,15 * 1 a").spec.schedule.expression).toBe("0 0 1,15 * 1");
});

test("each line that cannot become a rule is named, and the others are kept", () => {
  const { rules, faults } = imported(
    "0 25 * * * a\nMy jobs\n0 0 8 * * * a\n@often a\n@daily fine\nCRON_TZ=Mars\n@daily a",
  );
  expect([rules.length, faults.map(({ line }) => line).sort()]).toEqual([1, [1, 2, 3, 4, 7]]);
});
