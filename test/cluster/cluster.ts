import { expect } from "vitest";
import { eventually } from "../support/client.ts";
import { createDatabase, query } from "../support/database.ts";
import { startNode } from "../support/node.ts";
import { makeProject } from "../support/project.ts";
import { millrace } from "../support/runtime.ts";
import { labIn, labPlugin } from "./lab.ts";

export const TOKEN = "the-token-that-all-nodes-of-a-test-share";

/** Tests that run side by side take turns to start nodes, or on a small machine plugins would not load in time. */
let lastStart = Promise.resolve();

/** A new database and a project for its nodes. `cleanUp` is the test's own `onTestFinished`. */
export async function makeCluster(cleanUp, { files = {}, server = undefined, databaseUrl = undefined } = {}) {
  databaseUrl ??= await createDatabase(server?.url);
  const folder = makeProject({ "plugins/lab.ts": labPlugin(), ...files }, cleanUp);

  async function startAtOnce(name, { types = "universal", args = [], env = {}, ...options } = {}) {
    const node = await startNode({
      folder,
      cleanUp,
      args: ["--node-name", name, "--node-types", types, ...args],
      env: { MILLRACE_DATABASE: databaseUrl, MILLRACE_TOKEN: TOKEN, LAB_NODE: name, ...env },
      ...options,
    });
    return {
      ...node,
      name,
      readyz: async () => (await fetch(`${node.url}/readyz`)).status,
      cli: (...words) => millrace(words, { env: { MILLRACE_URL: node.url, MILLRACE_TOKEN: TOKEN } }),
      /** The node called `other`, once this one shows it in that state. */
      sees: (other, state) =>
        eventually(async () => {
          const view = await node.get(`/nodes/${other}`);
          expect(view.state).toBe(state);
          return view;
        }, 60_000),
    };
  }

  return {
    folder,
    databaseUrl,
    startAtOnce,
    start(name, options = {}) {
      const started = lastStart.then(() => startAtOnce(name, options));
      lastStart = Promise.allSettled([started]).then(() => {});
      return started;
    },
    // The tests' role is called `millrace` too, which would put our schema first in its path.
    sql: (text, values = undefined) => query(`${databaseUrl}?options=-csearch_path%3Dpublic`, text, values),
    ...labIn(folder),
  };
}

/** Signals processes that may have ended meanwhile. */
function signal(name, ...pids) {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  }
}

/** Stops processes, until the answer is called or the test ends. */
export function freeze(cleanUp, ...pids) {
  signal("SIGSTOP", ...pids);
  const thaw = () => signal("SIGCONT", ...pids.splice(0));
  cleanUp(thaw);
  return thaw;
}

/** Waits until a node goes by the newest version of a queue. */
export const knows = (node, queue, version = 1) =>
  eventually(async () => expect((await node.get(`/queues/${queue}`)).version).toBe(version));

/** A node's event stream, as a list that grows. */
export async function follow(cleanUp, node) {
  const closing = new AbortController();
  cleanUp(() => closing.abort());
  const headers = { authorization: `Bearer ${TOKEN}` };
  const { body } = await fetch(`${node.url}/api/v1/events`, { headers, signal: closing.signal });
  let text = "";
  const gather = new WritableStream({
    write(chunk) {
      text += chunk;
    },
  });
  const closed = body.pipeThrough(new TextDecoderStream()).pipeTo(gather);
  closed.catch(() => "it ends with the test");
  const events = (name) =>
    [...text.matchAll(new RegExp(`^event: ${name}\ndata: (.*)\n\n`, "gm"))].map(([, data]) => JSON.parse(data));
  await eventually(() => expect(events("ready")).toHaveLength(1));
  return events;
}
