import { type Job, PermanentError } from "@millrace/sdk";

export type Caller = Pick<Job, "fetch" | "signal">;

export interface Body {
  size: number;
  bytes(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export interface Call {
  url: URL;
  method: string;
  headers: Headers;
  body?: Body;
  timeout: number;
  /** How many bytes of the answer's body to read. */
  keep: number;
}

export interface Answer {
  status: number;
  headers: Headers;
  body: Buffer;
  /** Whether the body is not all there. */
  cut: boolean;
}

/** Unless redirects are errors, fetch keeps a copy of the whole body in memory. */
const LARGEST_COPIED = 8 * 2 ** 20;
/** Of the body of a refusal, for its error message. */
const EXCERPT = 2000;

/** Without its query, which may hold a key. */
export const described = ({ method, url }: Pick<Call, "method" | "url">): string =>
  `${method} ${url.origin}${url.pathname}`;

/** One request and its answer. The time limit starts anew whenever something moves, so it fits bodies of any size. */
export async function call(request: Call, { fetch, signal }: Caller): Promise<Answer> {
  const { url, method, body, timeout } = request;
  const stalled = new AbortController();
  const timer = setTimeout(() => stalled.abort(), timeout);
  async function* upload(given: Body): AsyncGenerator<Uint8Array> {
    for await (const chunk of given.bytes()) {
      // The timer must see a slow link take a large chunk.
      for (let at = 0; at < chunk.length; at += 65_536) {
        yield chunk.subarray(at, at + 65_536);
        timer.refresh();
      }
    }
  }

  const headers = new Headers(request.headers);
  if (body) headers.set("content-length", String(body.size));
  const redirects = (body?.size ?? 0) > LARGEST_COPIED ? { redirect: "error", window: null } : { redirect: "manual" };
  try {
    const response = await fetch(url, {
      method,
      headers: [...headers],
      body: body && upload(body),
      duplex: "half",
      signal: stalled.signal,
      ...redirects,
    } as RequestInit);
    return await read(response, request.keep, timer);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof PermanentError) throw error;
    if (stalled.signal.aborted) throw new Error(`${described(request)} timed out: nothing moved for ${timeout} ms`);
    const { message, code } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    if (message === "unexpected redirect") {
      throw new PermanentError(
        `${described(request)} was redirected, which a body over 8 MB is not. Give the final URL.`,
      );
    }
    const Failure = message === "bad port" ? PermanentError : Error;
    throw new Failure(`${described(request)} failed: ${message || code}`, { cause: error });
  } finally {
    clearTimeout(timer);
  }
}

/** With `keep` at 0 the status is all that counts, so a body that breaks off is no failure. */
async function read({ status, headers, body }: Response, keep: number, timer: NodeJS.Timeout): Promise<Answer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  timer.refresh();
  try {
    for await (const chunk of body ?? []) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > (keep || EXCERPT)) break;
      if (keep > 0) timer.refresh();
    }
  } catch (error) {
    if (keep > 0) throw error;
  }
  return { status, headers, body: Buffer.concat(chunks), cut: size > (keep || EXCERPT) };
}
