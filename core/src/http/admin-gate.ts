import { timingSafeEqual } from "node:crypto";
import type { Logger } from "pino";
import { ADMIN_TOKEN } from "../kernel/caller.ts";
import { Refusal } from "../kernel/refusal.ts";
import { bearerOf } from "../routing/bearer.ts";
import type { Gate } from "../routing/gate.ts";

/** Lets in the node's own admin token, which works without the database, and tells the log what was done. */
export function adminGate(token: string, log: Logger): Gate {
  const expected = Buffer.from(token);
  return {
    identify(c) {
      const given = bearerOf(c);
      if (given === undefined) {
        throw new Refusal(
          "unauthorized",
          "send the header `Authorization: Bearer <token>`. The admin token is in the project's data/admin-token.",
        );
      }
      const bytes = Buffer.from(given);
      if (bytes.length === expected.length && timingSafeEqual(bytes, expected)) return ADMIN_TOKEN;
      throw new Refusal("unauthorized", "the token is not valid for this node");
    },
    record: async ({ name }, { action, target }) => log.info({ by: name, action, target }, "a change was made"),
  };
}
