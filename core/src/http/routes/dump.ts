import type { Logger } from "pino";
import { z } from "zod";
import { Refusal } from "../../kernel/refusal.ts";
import { ADMINS, type Route, route } from "../../routing/route.ts";
import { DUMP_TYPE } from "../../store/dump/format.ts";
import { StoreUnavailable } from "../../store/records.ts";

export type TakeDump = (stop: AbortSignal) => AsyncGenerator<Uint8Array>;

const MOST_AT_ONCE = 2;
/** While a snapshot is open the database cannot reuse space, so a reader that has stalled is not waited for. */
const PATIENCE = 120_000;

export function dumpRoutes(takeDump: TakeDump, log: Logger, closing: AbortSignal): Route[] {
  let underWay = 0;

  async function dump(gone: AbortSignal): Promise<Response> {
    if (underWay === MOST_AT_ONCE)
      throw new Refusal(
        "conflict",
        `this node is already writing ${MOST_AT_ONCE} dumps. Try again when one has ended.`,
      );
    underWay++;
    const over = new AbortController();
    const stalled = setTimeout(() => fail(new Error(`nothing was read for ${PATIENCE / 1000} s`)), PATIENCE);
    const end = (): void => {
      if (over.signal.aborted) return;
      over.abort();
      clearTimeout(stalled);
      underWay--;
    };
    const fail = (err: unknown): undefined => {
      if (!over.signal.aborted) log.error({ err }, "a dump failed");
      end();
    };
    for (const signal of [gone, closing]) signal.addEventListener("abort", end, { signal: over.signal });

    const chunks = takeDump(over.signal);
    const first = await chunks.next().catch((error: Error) => {
      fail(error);
      throw new StoreUnavailable(`the dump could not begin: ${error.message}`);
    });
    const body = new ReadableStream<Uint8Array>({
      start: (stream) => stream.enqueue(first.value),
      async pull(stream) {
        stalled.refresh();
        // The status has been sent. The reader learns of a failure from the missing end marker.
        const next = await chunks.next().catch(fail);
        if (next && !next.done) return stream.enqueue(next.value);
        end();
        stream.close();
      },
      cancel: end,
    });
    return new Response(body, { headers: { "content-type": DUMP_TYPE, "cache-control": "no-store" } });
  }

  return [
    route({
      method: "get",
      path: "/dump",
      id: "streamDump",
      roles: ADMINS,
      audited: true,
      summary: "A consistent copy of the whole database, for `millrace restore`",
      answers: {
        200: { description: "Lines of JSON; whole only with its end marker", schema: z.string(), mediaType: DUMP_TYPE },
      },
      handle: ({ c }) => dump(c.req.raw.signal),
    }),
  ];
}
