import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually } from "../../support/client.ts";
import { writeFiles } from "../../support/project.ts";
import { addRule, echo, jobsOf, zoneAtNoon } from "../rules/shift.ts";

export const BANK = { pattern: "(?<day>\\d{8})_(?:[a-z]{2})\\.txt", count: 3, semaphore: "_sem" };

/** Three statements with their semaphores. */
export const statements = (day, parts = ["aa", "bb", "cc"], text = "") =>
  Object.fromEntries(
    parts.flatMap((part) => [
      [`${day}_${part}.txt`, text || part],
      [`${day}_${part}.txt_sem`, ""],
    ]),
  );

/** A rule that looks at a folder of its own ten times a second. `path` is its one path, less the folder. */
export async function watch(node, name, path, { files = {}, given = {}, ...spec } = {}) {
  const folder = join(node.folder, "in", name);
  mkdirSync(folder, { recursive: true });
  writeFiles(folder, given);
  await addRule(node, name, {
    schedule: { type: "continuous", every: "100ms" },
    timeZone: zoneAtNoon(),
    task: echo,
    files: { paths: [{ directory: `in/${name}`, ...path }], settle: "50ms", ...files },
    ...spec,
  });
  const looks = async () =>
    (await node.get(`/rules/${name}/occurrences`)).items.reduce((sum, { count }) => sum + count, 0);
  return {
    folder,
    put: (more) => writeFiles(folder, more),
    status: async () => (await node.get(`/rules/${name}`)).status,
    entries: async () => (await node.get(`/rules/${name}/files`)).items,
    /** Resolves once `why` has this reason and text. */
    says: (reason, text) =>
      eventually(async () =>
        expect(await node.get(`/rules/${name}/why`)).toMatchObject({ reason, message: expect.stringContaining(text) }),
      ),
    /** Its jobs, once they have these states, and several more looks have started no other. */
    async ran(...states) {
      const check = async () => {
        const jobs = await jobsOf(node, name);
        expect(jobs.map(({ state }) => state)).toEqual(states);
        return jobs;
      };
      await eventually(check);
      const before = await looks();
      await eventually(async () => expect(await looks()).toBeGreaterThan(before + 2));
      return check();
    },
  };
}

export const namesOf = ({ input }) => input.files.map(({ name }) => name);
export const holds = (folder, names) =>
  eventually(() => expect(existsSync(folder) ? readdirSync(folder).sort() : []).toEqual(names.toSorted()));
