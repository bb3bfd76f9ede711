import { pino } from "pino";
import { expect, test } from "vitest";
import { z } from "zod";
import { applyDocuments } from "../../core/src/kernel/definitions/apply.ts";
import { Definitions } from "../../core/src/kernel/definitions/definitions.ts";
import { createEventBus } from "../../core/src/kernel/events.ts";
import { fingerprint } from "../../core/src/kernel/fingerprint.ts";
import { secretField } from "../../core/src/kernel/secrets/field.ts";
import { Secrets } from "../../core/src/kernel/secrets/secrets.ts";
import { conforms } from "./subject.ts";

const kind = {
  name: "partner",
  builtIn: {},
  schema: z.strictObject({ logins: z.array(z.strictObject({ password: secretField })) }),
};
const specWith = (password) => ({ logins: [{ password }] });

conforms((open) => {
  async function partners() {
    const { store } = await open();
    const parts = { store, events: createEventBus(), log: pino({ level: "silent" }) };
    const secrets = await Secrets.unlock(parts, { current: "k".repeat(32) });
    const definitions = new Definitions({ ...parts, secrets }, kind);
    const password = () => secrets.read(definitions.get("acme").spec.logins[0].password.secret);
    return { store, secrets, definitions, password };
  }

  test("a value typed into a definition becomes a secret, and each version keeps its own", async () => {
    const { definitions, password } = await partners();
    const saved = await definitions.save("acme", specWith("first value"));
    expect(saved.spec.logins[0].password.secret).toMatch(/^partner\.acme\.logins\.0\.password\./);
    expect((await definitions.save("acme", specWith("first value"))).version).toBe(1);
    expect((await definitions.save("acme", JSON.parse(JSON.stringify(saved.spec)))).version).toBe(1);
    await definitions.save("acme", specWith("second value"));
    expect(await password()).toBe("second value");
    await definitions.restore("acme", 1);
    expect(await password()).toBe("first value");
    expect(JSON.stringify([saved, await definitions.versions("acme", 10)])).not.toContain(" value");
  });

  test("a change that is refused stores no secret", async () => {
    const { definitions, secrets } = await partners();
    await expect(definitions.save("acme", specWith("first value"), 7)).rejects.toThrow("does not exist");
    await expect(definitions.save("acme", specWith(7654321))).rejects.toThrow(/password: must be \{"secret".*string$/);
    expect(await secrets.list(10)).toEqual([]);
  });

  test("a file with a value is applied once, and leaves neither the value nor a plain hash of it", async () => {
    const { store, definitions, password } = await partners();
    const changes = [];
    const spec = specWith("filed value");
    const apply = () =>
      applyDocuments(store, [definitions], [{ kind: "partner", name: "acme", spec }], "start", (change) =>
        changes.push(change),
      );
    expect([(await apply())[0].result, (await apply())[0].result]).toEqual(["created", "unchanged"]);
    expect(await password()).toBe("filed value");
    expect(JSON.stringify(changes)).toMatch(/"password":\{"secret":"[^ ]+"\}/);
    expect((await store.fileHistory({ kind: "partner", name: "acme" }, fingerprint(spec))).appliedBefore).toBe(false);
  });
});
