import { randomUUID } from "node:crypto";
import { expect } from "vitest";
import { connect } from "./client.ts";

export const PASSWORD = "correct horse battery";

/** Calls the API as a page of the node does: with cookies, and its origin. `from` needs a node with --trust-proxy. */
export function visitor(url, { origin = url, from = undefined, cookies = new Map() } = {}) {
  const cookieHeader = () => [...cookies].map((pair) => pair.join("=")).join("; ");

  function keepCookies({ headers }) {
    for (const [, name, value] of headers.getSetCookie().map((line) => /^(.*?)=([^;]*)/.exec(line))) {
      if (value) cookies.set(name, value);
      else cookies.delete(name);
    }
  }

  async function request(method, path, body = undefined, headers = {}) {
    const own = {
      authorization: "",
      cookie: cookieHeader(),
      ...(origin && { origin }),
      ...(from && { "x-forwarded-for": from }),
    };
    const answer = await connect(url, "").request(method, path, body, { ...own, ...headers });
    keepCookies(answer);
    return answer;
  }

  return {
    cookies,
    cookieHeader,
    keepCookies,
    request,
    signIn: (name, password = PASSWORD) => request("POST", "/sign-in", { name, password }),
    signInWith: (token) => request("POST", "/sign-in/token", undefined, { authorization: `Bearer ${token}` }),
    /** The role that the node gives it now, or the status with which it refuses. */
    role: () => request("GET", "/me").then(({ status, body }) => (status === 200 ? body.role : status)),
  };
}

/**
 * Makes more wrong guesses at once than `limit`, expects those past it to be told to wait, and gives the answers. On a
 * stalled machine waits run out meanwhile, which lets one more guess through after 1 s, 3 s, 7 s and so on.
 */
export async function expectSlowedAfter(limit, guess) {
  const began = Date.now();
  const answers = await Promise.all(Array.from({ length: limit + 7 }, (_, index) => guess(index)));
  const waitsOver = Math.floor(Math.log2(1 + (Date.now() - began) / 1000));
  const checked = answers.filter(({ status }) => status === 401).length;
  expect(checked).toBeGreaterThanOrEqual(limit);
  expect(checked).toBeLessThanOrEqual(limit + waitsOver);
  expect(answers.filter(({ status, headers }) => status === 429 && headers.has("retry-after"))).toHaveLength(
    answers.length - checked,
  );
  return answers;
}

/** Adds a user that no other test uses, and gives its name. */
export async function newUser(node, fields = {}) {
  const name = `u-${randomUUID().slice(0, 8)}`;
  await node.post("/users", { name, role: "operator", password: PASSWORD, ...fields });
  return name;
}

/** A new token, with a client that sends it. */
export async function newToken(node, role, fields = {}) {
  const issued = await node.post("/tokens", { name: `a ${role}`, role, ...fields });
  return { ...issued, ...connect(node.url, issued.token) };
}

/** Opens the event stream. `text()` is what has come so far, and `ended` resolves once the node closes it. */
export async function listen(url, headers) {
  const response = await fetch(`${url}/api/v1/events`, { headers });
  if (!response.ok) throw new Error(`the stream was refused with ${response.status}`);
  let text = "";
  const read = async () => {
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) text += chunk;
  };
  return {
    text: () => text,
    ended: read().then(
      () => "closed",
      () => "broken",
    ),
  };
}
