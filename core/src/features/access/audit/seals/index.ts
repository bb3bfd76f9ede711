import { join } from "node:path";
import { AuditVerdict } from "@millrace/sdk/api";
import { z } from "zod";
import { coalesce } from "../../../../kernel/coalesce.ts";
import type { Kernel } from "../../../../kernel/kernel.ts";
import { oneAtATime } from "../../../../kernel/one-at-a-time.ts";
import { ADMINS, json, route } from "../../../../routing/route.ts";
import type { Feature } from "../../../feature.ts";
import type { Services } from "../../../services/index.ts";
import type { AccessStore } from "../../operations.ts";
import { DayFiles } from "./day-files.ts";
import { hashOf, type SigningKey, signingKey } from "./seal.ts";
import { START, sealSome } from "./sealer.ts";
import { verifyAudit } from "./verify.ts";

/** The service `transactionLog`. One node seals, in the database, and every node keeps the files. */
export function createTransactionLog(kernel: Kernel, services: Services): Feature {
  const { secrets, identity, events, log, clock } = kernel;
  const store = kernel.store as AccessStore;
  // The nodes of a cluster may share a project's folder.
  const folder = identity.shared ? `audit-${encodeURIComponent(identity.name)}` : "audit";
  const files = new DayFiles(join(kernel.folder, "data", folder));
  const inTurn = oneAtATime();
  const write = coalesce(log, "write the sealed audit", () => inTurn(() => files.catchUp(store)));

  /** It follows from the key for secrets, which the database does not hold, and outlasts the rotation of that. */
  async function ownKey(): Promise<SigningKey> {
    const keyless = identity.shared && secrets.keys.id === undefined;
    return signingKey(keyless ? await store.spareAuditSeed() : secrets.keys.keyring.digest("the audit's signing key"));
  }

  services.register({
    sid: "transactionLog",
    title: { en: "Transaction log", cs: "Transakční protokol", sk: "Transakčný protokol" },
    description: {
      en: "Seals each day's audit entries into a file, hash-chained and signed",
      cs: "Pečetí záznamy auditu z každého dne do souboru, zřetězené otisky a podepsané",
      sk: "Pečatí záznamy auditu z každého dňa do súboru, zreťazené odtlačkami a podpísané",
    },
    every: "1h",
    hasWork: async () => (await store.auditAfter((await store.lastSeal())?.lastId ?? START, 1)).length > 0,
    async run({ signal, progress }) {
      const key = await ownKey();
      let entries = 0;
      for (let sealed = 1; sealed > 0 && !signal.aborted; entries += sealed)
        sealed = await sealSome(store, key, clock.now());
      await inTurn(() => files.catchUp(store));
      const last = await store.lastSeal();
      const result = { entries, seal: last?.number, head: last && hashOf([last.line]), key: key.name };
      // A log that is shipped elsewhere then shows whether the end of the chain was cut off.
      if (entries > 0) log.info(result, "the audit was sealed");
      progress(`Entries sealed: ${entries}`);
      return result;
    },
  });

  const verifyRoute = route({
    method: "get",
    path: "/audit/verify",
    id: "verifyAudit",
    summary: "Check the sealed audit, in the database and in this node's files",
    roles: ADMINS,
    query: z.strictObject({
      trust: z
        .string()
        .regex(/^[\w-]{43}(,[\w-]{43})*$/, "must be public keys as the seals have them, with commas between")
        .optional()
        .describe("Keys that this database signed with before its present one"),
    }),
    answers: { 200: { description: "What was found", schema: AuditVerdict } },
    async handle({ query: { trust } }) {
      const { name: key } = await ownKey();
      const verdict = await inTurn(() => verifyAudit(store, files, [key, ...(trust?.split(",") ?? [])]));
      return json({ ...verdict, key, node: identity.name } satisfies AuditVerdict);
    },
  });

  return {
    routes: [verifyRoute],
    start() {
      events.on("changed", ({ what }) => what === "audit-seals" && void write());
      events.on("connection", ({ up }) => up && void write());
      void write();
    },
    stop: () => inTurn(async () => {}),
  };
}
