/** What `import … from "millrace"` gives. Its types are in types/index.d.ts. */
import { setTimeout } from "node:timers/promises";
import { createClient } from "@millrace/sdk/client";
import { z } from "zod";
import type { EmbeddedNode, NodeOptions } from "../../types/index.d.ts";
import { mountable } from "./http/mountable.ts";
import { DEFINITION_NAME } from "./kernel/definitions/kind.ts";
import { duration, milliseconds } from "./kernel/duration.ts";
import { parseOrRefuse } from "./kernel/refusal.ts";
import { keysInVariables } from "./kernel/secrets/outside-key.ts";
import { memoryFor, NODE_DEFAULTS } from "./node-defaults.ts";
import { proxyList } from "./routing/client-address.ts";
import { startNode } from "./start.ts";

const name = z.string().regex(DEFINITION_NAME, 'must be letters, digits, ".", "-" and "_"');
const upToADay = (usual: number) => duration({ max: "1d" }).transform(milliseconds).default(usual);

const Options = z.strictObject({
  folder: z.string().default("."),
  database: z.string().optional(),
  token: z
    .string()
    .regex(/^[!-~]+$/, "must be printable ASCII without spaces")
    .optional(),
  secretKey: z.string().optional(),
  port: z.int().min(0).max(65_535).optional(),
  host: z.string().default(NODE_DEFAULTS.host),
  publicUrl: z
    .url({ protocol: /^https?$/, error: "must be an address such as https://example.com/millrace" })
    .transform((text) => new URL(text).href.replace(/\/+$/, ""))
    .optional(),
  trustProxy: z.array(z.string()).default([]),
  sessionLifetime: upToADay(NODE_DEFAULTS.sessionLifetime),
  nodeName: name.default(NODE_DEFAULTS.nodeName),
  nodeTypes: z.array(name).min(1).default(NODE_DEFAULTS.nodeTypes),
  maxThreads: z.int().min(1).max(1024).default(NODE_DEFAULTS.maxThreads),
  maxMemory: z.int().min(128).optional(),
  maxInput: z.int().min(1).default(NODE_DEFAULTS.maxInput),
  logLevel: z.enum(["debug", "info", "warn", "error", "silent"]).default("warn"),
  watch: z.boolean().optional(),
} satisfies Record<keyof NodeOptions, z.ZodType>);

const StopOptions = z.strictObject({ grace: upToADay(NODE_DEFAULTS.grace) });

export async function createNode(given: NodeOptions = {}): Promise<EmbeddedNode> {
  const { secretKey, maxMemory, ...options } = parseOrRefuse(Options, given);
  const proxies = proxyList(options.trustProxy);
  const node = await startNode({
    ...options,
    embedded: true,
    clientTimeout: NODE_DEFAULTS.clientTimeout,
    maxMemory: maxMemory ?? memoryFor(options.maxThreads),
    secretKeys: keysInVariables({ ...process.env, ...(secretKey && { MILLRACE_SECRET_KEY: secretKey }) }),
  });
  let stopping: Promise<void> | undefined;
  let stopped = false;
  const app = mountable(node.app, proxies, () => stopped);

  async function stop(grace: number): Promise<void> {
    const done = new AbortController();
    try {
      await node.stop(setTimeout(grace, undefined, { signal: done.signal }).catch(() => {}));
    } finally {
      stopped = true;
      done.abort();
    }
  }

  return {
    app,
    client: createClient({
      url: "http://localhost",
      token: node.token,
      async fetch(url, init) {
        const answer = await app.request(url, init);
        init.signal?.throwIfAborted();
        return answer;
      },
    }),
    token: node.token,
    url: node.url,
    async stop(stopOptions = {}) {
      stopping ??= stop(parseOrRefuse(StopOptions, stopOptions).grace);
      await stopping;
    },
  };
}
