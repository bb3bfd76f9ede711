import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:https";

/** One request on a connection of its own, to a server whose certificate `authority` has signed. */
export async function secureRequest(authority, url, { body = undefined, ...options } = {}) {
  const sent = request(url, { ca: readFileSync(authority.file), agent: false, ...options });
  const [response] = await once(sent.end(body), "response");
  sent.on("error", () => {});
  return response;
}
