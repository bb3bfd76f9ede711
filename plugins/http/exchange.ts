import { PermanentError } from "@millrace/sdk";
import { authorization } from "./authorize.ts";
import { type Answer, type Call, type Caller, call, described } from "./call.ts";
import { failureOf } from "./failure.ts";
import type { Auth } from "./options.ts";

export interface Exchange extends Omit<Call, "headers"> {
  /** Later ones win. */
  headers: Record<string, string>[];
  auth?: Auth;
  allowStatus?: number[];
}

const MOST_REDIRECTS = 5;

/** A request with its credentials and redirects. An answer that is no success is thrown. */
export async function exchange(given: Exchange, caller: Caller): Promise<Answer> {
  const { auth, timeout, allowStatus = [] } = given;
  let request: Call = { ...given, headers: headersOf(given.headers) };
  const credentials: string[] = [];
  let mayRenew = auth?.type === "oauth2";

  async function authorize(refused?: string): Promise<void> {
    if (!auth) return;
    const value = await authorization(auth, timeout, caller, refused);
    set(request.headers, "authorization", value);
    credentials.push(value.replace(/^\w+ /, ""));
  }

  await authorize();
  for (let redirects = 0; ; ) {
    const answer = await call(request, caller);
    if (answer.status < 300 || allowStatus.includes(answer.status)) return answer;
    const next = redirects < MOST_REDIRECTS ? redirected(request, answer) : undefined;
    if (next) {
      request = next;
      redirects++;
    } else if (answer.status === 401 && mayRenew && request.headers.has("authorization")) {
      mayRenew = false;
      await authorize(request.headers.get("authorization") as string);
    } else throw failureOf(described(request), answer, credentials.filter(Boolean));
  }
}

/** The request that a redirect asks for, unless that would drop its body or its encryption. */
function redirected(request: Call, { status, headers }: Answer): Call | undefined {
  const keepsAll = request.method === "GET" || request.method === "HEAD" ? [301, 302, 303, 307, 308] : [307, 308];
  const location = headers.get("location");
  if (!keepsAll.includes(status) || !location || !URL.canParse(location, request.url.href)) return undefined;
  const url = new URL(location, request.url);
  if ((url.protocol !== "https:" && url.protocol !== request.url.protocol) || url.username) return undefined;
  if (url.origin === request.url.origin) return { ...request, url };
  // Any other header may be a credential.
  const harmless = [...request.headers].filter(([name]) =>
    ["accept", "content-type", "idempotency-key"].includes(name),
  );
  return { ...request, url, headers: new Headers(harmless) };
}

function headersOf(layers: Record<string, string>[]): Headers {
  const headers = new Headers({ "user-agent": "Millrace" });
  for (const [name, value] of layers.flatMap(Object.entries)) set(headers, name, value);
  return headers;
}

function set(headers: Headers, name: string, value: string): void {
  if (/[^\t -~\u0080-\u{10ffff}]/u.test(value.trim())) {
    throw new PermanentError(`the header ${name} has a line break or another control character in its value`);
  }
  // A header takes a character for each byte.
  headers.set(name, Buffer.from(value.trim()).toString("latin1"));
}
