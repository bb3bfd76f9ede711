import { request } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";

/**
 * Asks again until `check` stops throwing, and gives what it returned. The pauses grow with the wait, so that a long
 * one leaves the CPU to what it waits for. The last question is asked after the time is up, however late that is.
 */
export async function eventually(check, timeout = 60_000) {
  const began = performance.now();
  for (;;) {
    const waited = performance.now() - began;
    try {
      return await check();
    } catch (error) {
      if (waited > timeout) throw error;
    }
    await setTimeout(Math.min(25 + waited / 4, 250));
  }
}

/** As `fetch` would, at a third of its cost. */
async function send(url, { method, headers, body }) {
  const length = body === undefined ? {} : { "content-length": Buffer.byteLength(body) };
  const response = await new Promise((resolve, reject) =>
    request(url, { method, headers: { ...length, ...headers } }, resolve)
      .on("error", reject)
      .end(body),
  );
  const fields = Object.entries(response.headersDistinct).flatMap(([name, all]) => all.map((one) => [name, one]));
  return { status: response.statusCode, headers: new Headers(fields), text: await text(response) };
}

/** The HTTP API of one node. A path is taken below /api/v1; a string or bytes are sent as they are. */
export function connect(url, token) {
  async function request(method, path, body = undefined, headers = {}) {
    const response = await send(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json", ...headers },
      body: typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
    });
    return { ...response, body: response.text ? JSON.parse(response.text) : undefined };
  }

  /** The body of an answer that must be a 2xx. */
  async function call(method, path, body = undefined) {
    const answer = await request(method, path, body);
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${answer.status} ${answer.text}`);
    return answer.body;
  }

  const get = (path) => call("GET", path);
  return {
    request,
    get,
    post: (path, body = {}) => call("POST", path, body),
    put: (path, body) => call("PUT", path, body),
    /** Enqueues a job, and gives its id. */
    enqueue: async (activity, input = {}, options = {}) =>
      (await call("POST", "/jobs", { activity, input, ...options })).id,
    /** Enqueues a job, and gives the whole of it once it has ended. */
    run: (activity, input = {}, options = {}) => call("POST", "/jobs?wait=50s", { activity, input, ...options }),
    /** The job, once it is in that state. */
    reach: (id, state, timeout = undefined) =>
      eventually(async () => {
        const job = await get(`/jobs/${id}`);
        if (job.state !== state) throw new Error(`not ${state}: ${JSON.stringify(job).slice(0, 1000)}`);
        return job;
      }, timeout),
  };
}
