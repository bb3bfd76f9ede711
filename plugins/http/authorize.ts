import { PermanentError } from "@millrace/sdk";
import { type Caller, call, described } from "./call.ts";
import { failureOf } from "./failure.ts";
import type { Auth } from "./options.ts";

type OAuth2 = Extract<Auth, { type: "oauth2" }>;

/** A token whose server does not say how long it lasts is used until it is refused, or for this long. */
const USUAL_SECONDS = 3600;

const tokens = new Map<string, { value: string; goodUntil: number }>();
const underWay = new Map<string, Promise<unknown>>();

const basic = (user: string, password: string): string => Buffer.from(`${user}:${password}`).toString("base64");

/** The value of `Authorization`. An OAuth2 token is kept for the thread's later jobs, unless it is the `refused` one. */
export async function authorization(auth: Auth, timeout: number, caller: Caller, refused?: string): Promise<string> {
  if (auth.type === "basic") return `Basic ${basic(auth.user, auth.password)}`;
  if (auth.type === "bearer") return `Bearer ${auth.token.trim()}`;

  const key = JSON.stringify(auth);
  // Another job's request may end with that job, so only its success is shared.
  if (underWay.has(key)) await underWay.get(key);
  for (const [each, { goodUntil }] of tokens) if (goodUntil <= Date.now()) tokens.delete(each);
  const kept = tokens.get(key)?.value;
  if (kept && kept !== refused) return kept;

  const asking = newToken(auth, timeout, caller).then((token) => {
    tokens.set(key, token);
    return token.value;
  });
  underWay.set(
    key,
    asking.catch(() => {}),
  );
  return asking.finally(() => underWay.delete(key));
}

async function newToken(auth: OAuth2, timeout: number, caller: Caller): Promise<{ value: string; goodUntil: number }> {
  const form = new URLSearchParams({ ...auth.parameters, grant_type: "client_credentials" });
  if (auth.scope) form.set("scope", auth.scope);
  const headers = new Headers({ accept: "application/json", "content-type": "application/x-www-form-urlencoded" });
  const credentials = basic(encodeURIComponent(auth.clientId), encodeURIComponent(auth.clientSecret));
  if (auth.credentialsIn === "header") headers.set("authorization", `Basic ${credentials}`);
  else {
    form.set("client_id", auth.clientId);
    form.set("client_secret", auth.clientSecret);
  }

  const bytes = Buffer.from(String(form));
  const body = { size: bytes.length, bytes: () => [bytes] };
  const request = { url: new URL(auth.tokenUrl), method: "POST", headers, body, timeout, keep: 2 ** 20 };
  const askedAt = Date.now();
  const answer = await call(request, caller);
  const what = `the token request ${described(request)}`;
  if (answer.status >= 300) throw failureOf(what, answer, [credentials]);

  const { access_token: token, expires_in: seconds } = fieldsOf(answer.body);
  if (typeof token !== "string" || !/^[!-~]+$/.test(token)) {
    throw new PermanentError(`${what} was answered without an access_token in JSON. Check tokenUrl.`);
  }
  return { value: `Bearer ${token}`, goodUntil: askedAt + Number(seconds ?? USUAL_SECONDS) * 900 || askedAt };
}

function fieldsOf(body: Buffer): Record<string, unknown> {
  try {
    return Object(JSON.parse(body.toString()));
  } catch {
    return {};
  }
}
