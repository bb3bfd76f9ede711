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
    await setTimeout(Math.min(20 + waited / 10, 200));
  }
}

/** The HTTP API of one node. A path is taken below /api/v1; a string or bytes are sent as they are. */
export function connect(url, token) {
  async function request(method, path, body = undefined, headers = {}) {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      redirect: "manual",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json", ...headers },
      body: typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
    });
    const text = await response.text();
    return { status: response.status, headers: response.headers, text, body: text ? JSON.parse(text) : undefined };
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
