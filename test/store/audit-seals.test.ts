import { cpSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DayFiles } from "../../core/src/features/access/audit/seals/day-files.ts";
import { signingKey } from "../../core/src/features/access/audit/seals/seal.ts";
import { sealSome } from "../../core/src/features/access/audit/seals/sealer.ts";
import { verifyAudit } from "../../core/src/features/access/audit/seals/verify.ts";
import { makeProject } from "../support/project.ts";
import { conforms, START } from "./subject.ts";

const DAY = 86_400_000;
const [KEY, OTHER_KEY] = ["a", "b"].map((letter) => signingKey(letter.repeat(43)));
const [FIRST, SECOND, THIRD] = [1, 2, 3].map((day) => `2027-01-0${day}.ndjson`);
const COLUMNS = `at, caller_id, action, caller_name, target, "before", "after", node`;

/** Three days of three entries, each under one seal. */
async function sealedOn({ store, database }) {
  const folder = join(makeProject(), "audit");
  const files = new DayFiles(folder);
  const append = (at) =>
    store.appendAudit({
      at,
      callerId: null,
      callerName: '"Žofie"',
      action: "save",
      target: '"/a"',
      before: "null",
      after: "1",
      node: "n",
    });
  async function seal(key = KEY, now = START + 3 * DAY) {
    while ((await sealSome(store, key, now)) > 0);
    await files.catchUp(store);
  }
  for (let entry = 0; entry < 9; entry++) await append(START + (entry * DAY) / 3);
  await seal();
  const verify = (keys = [KEY]) =>
    verifyAudit(
      store,
      files,
      keys.map(({ name }) => name),
    );
  const path = (name) => join(folder, name);
  return {
    ...{ folder, append, seal, verify, path },
    findings: async () => (await verify()).findings.map(({ place, message }) => `${place}: ${message}`),
    run: (text) => database.transaction(({ db }) => db.run(sql.raw(text))),
    edit: (name, change) => writeFileSync(path(name), change(readFileSync(path(name), "utf8").split("\n")).join("\n")),
  };
}

// biome-ignore format: a table
const TAMPERINGS = {
  "a changed line": [({ edit }) => edit(SECOND, (lines) => lines.with(1, lines[1].replace("save", "read"))), `audit/${SECOND}: entry 5 was changed`],
  "a removed line": [({ edit }) => edit(FIRST, (lines) => lines.slice(1)), `audit/${FIRST}: entry 1 was removed`],
  "an added line": [({ edit }) => edit(FIRST, (lines) => [lines[1], ...lines]), `audit/${FIRST}: entry 2 was added`],
  "a line after the last seal": [({ edit }) => edit(THIRD, (lines) => [...lines.slice(0, -1), lines[0]]), `audit/${THIRD}: 1 lines after seal 3 have no seal`],
  "reordered lines": [({ edit }) => edit(THIRD, ([a, b, ...rest]) => [b, a, ...rest]), `audit/${THIRD}: entries 7 to 9 were reordered`],
  "a changed seal": [({ edit }) => edit(SECOND, (lines) => lines.with(3, lines[3].replace('"entries":3', '"entries":2'))), `audit/${SECOND}: the seal after seal 1 was changed: its signature is wrong`],
  "the newest file removed": [({ path }) => rmSync(path(THIRD)), `audit/${THIRD}: this file was removed: seal 3 is missing`],
  "all files removed": [({ folder }) => rmSync(folder, { recursive: true }), `audit/${FIRST}: this file was removed: seals 1 to 3 are missing`],
  "a copied file": [({ path }) => cpSync(path(FIRST), path("2027-01-04.ndjson")), "audit/2027-01-04.ndjson: seal 1 belongs to 2027-01-01"],
  "a renamed file": [({ path }) => renameSync(path(THIRD), path("2026-01-01.ndjson")), "audit/2026-01-01.ndjson: seal 3 belongs to 2027-01-03"],
  "a changed row": [({ run }) => run(`update audit_entries set caller_name = '"Eve"' where id = 4`), "database: entry 4 was changed"],
  "a removed row": [({ run }) => run("delete from audit_entries where id = 9"), "database: entry 9 was removed"],
  "a row added before the first": [({ run }) => run(`insert into audit_entries select 0, ${COLUMNS} from audit_entries where id = 1`), "database: entry 0 was added"],
  "a moved row": [({ run }) => run("update audit_entries set id = -1 where id = 3"), "database: entry 3 was removed"],
  "the newest seal removed with its file": [({ run, path }) => run("delete from audit_seals where number = 3").then(() => rmSync(path(THIRD))), "database: seal 3 is missing"],
};

conforms((open) => {
  test("each day's entries go into a file of their own, and later ones are added to it", async () => {
    const { folder, path, append, seal, verify } = await sealedOn(await open());
    // One was written late, after an outage, and one has a clock that is ahead.
    for (const at of [START, ...Array(250).fill(START + 2.9 * DAY), START + 400 * DAY]) await append(at);
    expect(await verify()).toMatchObject({ ok: true, entries: 9, unsealed: 252 });
    await seal(KEY, START + 2.95 * DAY);
    expect(await verify()).toMatchObject({ ok: true, findings: [], files: 3, seals: 5, entries: 261, unsealed: 0 });
    expect(readdirSync(folder)).toEqual([FIRST, SECOND, THIRD]);
    const lines = readFileSync(path(SECOND), "utf8").trimEnd().split("\n");
    expect(lines.map((line) => JSON.parse(line))).toMatchObject([
      { id: "4", at: "2027-01-02T00:00:00.000Z", by: { name: "Žofie" }, target: "/a", after: 1 },
      { id: "5" },
      { id: "6" },
      { seal: 2, entries: 3, key: KEY.name },
    ]);
  });

  test.each(Object.keys(TAMPERINGS))("verify finds %s, and the next sealing does not hide it", async (name) => {
    const sealed = await sealedOn(await open());
    const [tamper, finding] = TAMPERINGS[name];
    await tamper(sealed);
    expect(await sealed.findings()).toContain(finding);
    await sealed.append(START + 3 * DAY);
    await sealed.seal();
    expect((await sealed.verify()).ok).toBe(false);
  });

  test("verify finds any one byte of a file that is changed", async () => {
    const { path, verify } = await sealedOn(await open());
    const bytes = readFileSync(path(SECOND));
    const check = async (at, flip) => {
      writeFileSync(path(SECOND), bytes.with(at, bytes[at] ^ flip));
      return !(await verify()).ok;
    };
    await fc.assert(fc.asyncProperty(fc.nat(bytes.length - 1), fc.integer({ min: 1, max: 255 }), check), {
      seed: 7,
      numRuns: 60,
    });
  });

  test("a history that was rewritten and sealed anew is found by its key, and by the files", async () => {
    const { run, seal, verify, findings, folder } = await sealedOn(await open());
    await run("delete from audit_entries where id = 5");
    await run("delete from audit_seals");
    await seal(OTHER_KEY);
    expect((await verify([KEY, OTHER_KEY])).findings[0].message).toBe("seal 1 is not the one that the database has");
    for (const path of [folder, `${folder}.written`]) rmSync(path, { recursive: true });
    expect((await findings())[0]).toContain(`seal 1 is signed by ${OTHER_KEY.name}, which is not this database's key`);
    expect((await verify([OTHER_KEY])).ok).toBe(true);
  });

  test("a crash between a file and its mark repeats no seal", async () => {
    const { folder, verify } = await sealedOn(await open());
    writeFileSync(`${folder}.written`, "1\n");
    expect(await verify()).toMatchObject({ ok: true, seals: 3 });
  });
});
