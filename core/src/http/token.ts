import { timingSafeEqual } from "node:crypto";
import { Refusal } from "../kernel/refusal.ts";

/** Throws unless an Authorization header carries the token. */
export function tokenCheck(token: string): (header: string | undefined) => void {
  const expected = Buffer.from(token);
  return (header) => {
    const given = /^bearer +(.+)$/i.exec(header ?? "")?.[1];
    if (given === undefined) {
      throw new Refusal(
        "unauthorized",
        "send the header `Authorization: Bearer <token>`. The admin token is in the project's data/admin-token.",
      );
    }
    const bytes = Buffer.from(given);
    if (bytes.length !== expected.length || !timingSafeEqual(bytes, expected)) {
      throw new Refusal("unauthorized", "the token is not valid for this node");
    }
  };
}
