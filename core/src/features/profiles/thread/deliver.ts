/** Phases 4 and 6, from what has been spooled. */
import type { Delivery, Destination, Placeholders, RecordDelivery } from "@millrace/sdk";
import { parseExactJson } from "@millrace/sdk/json";
import { readBlob, readLines } from "../../../blobs/reader.ts";
import type { BlobContent } from "../../../blobs/shelf.ts";
import type { Converted, Order } from "../protocol.ts";
import { inPhase } from "./fault.ts";
import { streamOf } from "./input.ts";
import { handleOf, optionsOf } from "./plan.ts";
import type { Target } from "./targets.ts";
import { hooked, type Work } from "./work.ts";

type Parcel = Delivery & RecordDelivery;
type Spooled = [record: unknown, document?: string];

/** Sends what the job has converted. It saves each success before it goes on, so a retry repeats none. */
export class Courier {
  readonly #work: Work;
  readonly #order: Order;
  readonly #converted: Converted;
  /** By target. */
  readonly #done: number[];

  constructor(work: Work, order: Order, converted: Converted, done: number[]) {
    this.#work = work;
    this.#order = order;
    this.#converted = converted;
    this.#done = done;
  }

  async serve(target: Target, at: number): Promise<void> {
    const { job, meter, calls, profile } = this.#work;
    const { phase, field, channel, per, part, sender } = target;
    const { counts } = meter;
    const count = (deliveries: number): void => {
      if (phase === "deliver") counts.delivered += deliveries;
      else if (deliveries > 0) counts.stored = counts.mapped;
    };
    let done = this.#done[at] ?? 0;
    count(done);
    if (done === (per === "job" ? 1 : counts.mapped)) return;

    meter.enter(phase);
    let destination: Destination<Parcel> | undefined;
    try {
      destination = await sender.open(await optionsOf(job, sender, phase, part, field), handleOf(job, profile));
      for await (const parcel of per === "job" ? [this.#whole(field)] : this.#eachFrom(field, done)) {
        job.signal.throwIfAborted();
        const receipt = await destination.send(parcel);
        this.#done[at] = ++done;
        await calls.saveDelivered(this.#done);
        count(1);
        if (per === "job")
          job.log.info(`${field}: sent by ${channel}`, receipt === undefined ? undefined : { receipt });
        if (phase === "deliver") await this.#tell(channel, parcel, receipt);
      }
      if (per === "record") job.log.info(`${field}: ${done} records sent by ${channel}`);
    } catch (error) {
      const which = per === "record" && destination ? `, record ${done + 1} of the result` : "";
      throw inPhase(phase, error, {}, `${field} (${channel})${which}: `);
    } finally {
      try {
        await destination?.close?.();
      } catch (error) {
        job.log.warn(`${field}: the channel ${channel} did not close`, { error });
      }
    }
  }

  async #tell(channel: string, { key, placeholders: { record } }: Parcel, receipt: unknown): Promise<void> {
    for (const [name, extension, conversion] of hooked(this.#work, "afterDelivery")) {
      try {
        await extension.afterDelivery?.(conversion, { channel, key, record, receipt });
      } catch (error) {
        this.#work.job.log.error(`the extension ${name} failed after a delivery`, { error });
      }
    }
  }

  #label(
    field: string,
    more?: Pick<Placeholders, "index" | "record">,
  ): Pick<Parcel, "key" | "placeholders" | "contentType"> {
    const { profile, receivedAt, key } = this.#order;
    const { contentType, extension, name = this.#order.name } = this.#converted;
    return {
      key: `${key}-${field.replace(".", "")}${more ? `-${more.index}` : ""}`,
      placeholders: { jobId: this.#work.job.id, profile, name, extension, receivedAt, ...more },
      contentType,
    };
  }

  #whole(field: string): Parcel {
    const { calls } = this.#work;
    const { result, records } = this.#converted;
    return {
      ...this.#label(field),
      size: result?.size ?? 0,
      bytes: () => readBlob(calls, result as BlobContent),
      async *records() {
        for await (const lines of readLines(calls, records as BlobContent))
          yield (parseExactJson(`[${lines.join()}]`) as Spooled[]).map(([record]) => record);
      },
    };
  }

  async *#eachFrom(field: string, done: number): AsyncGenerator<Parcel> {
    let index = 0;
    for await (const lines of readLines(this.#work.calls, this.#converted.records as BlobContent)) {
      for (const line of lines) {
        if (++index <= done) continue;
        const [record, document = ""] = parseExactJson(line) as Spooled;
        const bytes = Buffer.from(document, "base64");
        yield {
          ...this.#label(field, { index, record }),
          size: bytes.length,
          bytes: () => streamOf(bytes),
          async *records() {
            yield [record];
          },
        };
      }
    }
  }
}
