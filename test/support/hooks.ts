import { randomUUID } from "node:crypto";
import { expect } from "vitest";

/** Any request with the node's token, and its answer as bytes, text and, if it is that, JSON. */
export async function exchange(node, path, { headers = {}, token = node.token, ...init } = {}) {
  const response = await fetch(node.url + path, {
    ...init,
    duplex: "half",
    headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
  });
  const bytes = Buffer.from(await response.arrayBuffer());
  const isJson = /^application\/(problem\+)?json/.test(response.headers.get("content-type"));
  const text = String(bytes);
  return {
    status: response.status,
    headers: response.headers,
    bytes,
    text,
    body: isJson ? JSON.parse(text) : undefined,
  };
}

/** `profile` may have a query. A text goes as bytes, with no content type. */
export const hook = (node, profile, body, options = {}) =>
  exchange(node, `/hooks/${profile}`, {
    method: "POST",
    body: typeof body === "string" ? Buffer.from(body) : body,
    ...options,
  });

/** Sends an input, and gives its job's id. */
export async function send(node, profile, body, options = {}) {
  const answer = await hook(node, profile, body, options);
  expect(answer.status, answer.text).toBe(202);
  return answer.body.id;
}

/** Sends an input, and gives its job once that has ended. */
export const feed = async (node, profile, body, options = {}) =>
  node.get(`/jobs/${await send(node, profile, body, options)}?wait=50s`);

export const download = (node, id, what = "backup", options = {}) =>
  exchange(node, `/api/v1/jobs/${id}/${what}`, options);

/** Defines a profile that no other test uses, and gives its name. It receives by HTTP unless the spec says otherwise. */
export async function newProfile(node, spec = {}) {
  const name = `p-${randomUUID().slice(0, 8)}`;
  await node.put(`/profiles/${name}`, { receive: { channel: "http" }, ...spec });
  return name;
}
