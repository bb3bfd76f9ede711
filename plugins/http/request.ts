import { randomUUID } from "node:crypto";
import { type Job, PermanentError } from "@millrace/sdk";
import { parseJson, stringifyJson } from "@millrace/sdk/json";
import { type Answer, described } from "./call.ts";
import { exchange } from "./exchange.ts";
import type { Request } from "./options.ts";

/** In base64 it still fits a job's output. */
const LARGEST_ANSWER = 5 * 2 ** 20;

export async function run(input: Request, job: Job): Promise<{ status: number; headers: object; body: unknown }> {
  const { auth, timeout, allowStatus, idempotencyHeader, body: given } = input;
  const method = input.method ?? (given === undefined ? "GET" : "POST");
  const reads = method === "GET" || method === "HEAD";
  if (reads && given !== undefined) throw new PermanentError(`a ${method} request has no body. Use query, or POST.`);
  if (!URL.canParse(input.url)) throw new PermanentError("input.url is not a URL");
  const url = new URL(input.url);
  for (const [name, value] of Object.entries(input.query)) url.searchParams.append(name, String(value));

  const isText = typeof given === "string";
  const bytes = given === undefined ? undefined : Buffer.from(isText ? given : stringifyJson(given));
  const headers: Record<string, string>[] = [
    bytes ? { "content-type": isText ? "text/plain; charset=utf-8" : "application/json" } : {},
    idempotencyHeader && !reads ? { [idempotencyHeader]: await job.step("idempotency key", randomUUID) } : {},
    input.headers,
    input.secretHeaders,
  ];
  const body = bytes && { size: bytes.length, bytes: () => [bytes] };
  const answer = await exchange({ url, method, headers, body, auth, timeout, allowStatus, keep: LARGEST_ANSWER }, job);
  const what = `${described({ method, url })} answered ${answer.status}`;
  if (answer.cut) throw new PermanentError(`${what} with over 5 MB, which is more than a job's output may hold`);
  return {
    status: answer.status,
    // A cookie is a credential, and outputs are stored.
    headers: Object.fromEntries([...answer.headers].filter(([name]) => name !== "set-cookie")),
    body: bodyOf(answer, input.answer, what),
  };
}

function bodyOf({ headers, body }: Answer, as: Request["answer"], what: string): unknown {
  if (as === "base64") return body.toString("base64");
  const type = headers.get("content-type") ?? "";
  const isJson = as === "auto" && body.length > 0 && /^[^;]*[/+]json\s*(?:;|$)/i.test(type);
  try {
    const text = new TextDecoder(/charset="?([\w-]+)/i.exec(type)?.[1], { fatal: true }).decode(body);
    return isJson ? parseJson(text) : text;
  } catch (cause) {
    const message = `${what} with a body that is not ${isJson ? "JSON" : "text in its charset"}. Set answer to base64.`;
    throw new PermanentError(message, { cause });
  }
}
