import { randomUUID } from "node:crypto";
import type { BlobContent } from "../../blobs/shelf.ts";
import type { Definition } from "../../kernel/definitions/kind.ts";
import { milliseconds } from "../../kernel/duration.ts";
import { iso } from "../../kernel/iso.ts";
import type { JobWithTerms, Terms } from "../../kernel/jobs/terms.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { STANDARD_QUEUE } from "../../kernel/queues/names.ts";
import { Refusal } from "../../kernel/refusal.ts";
import { SYSTEM_CONTEXT } from "../../store/records.ts";
import type { ProfileStore } from "./operations.ts";
import { CONVERT, type Order, PROFILES, type Source } from "./protocol.ts";
import type { ProfileSpec } from "./spec.ts";
import type { Arrival, Received } from "./store/receive.ts";
import { termsFor } from "./terms.ts";

export type Profile = Definition<ProfileSpec>;

const LONGEST_LABEL = 255;
const label = (text: string | undefined): string | undefined => text?.slice(0, LONGEST_LABEL) || undefined;
const encodingLabel = (text: unknown): string | null =>
  typeof text === "string" && /^[\w.:-]{1,40}$/.test(text) ? text : null;

export const charsetOf = (contentType: string | undefined): string | undefined =>
  contentType && /;\s*charset\s*=\s*"?([^";\s]+)/i.exec(contentType)?.[1];

/** Turns inputs into backups and jobs, whichever way they came. */
export class Intake {
  readonly #kernel: Kernel;
  readonly #terms = new WeakMap<ProfileSpec, Terms>();

  constructor(kernel: Kernel) {
    this.#kernel = kernel;
  }

  /** `facts` go into the job's input as they are. */
  arrivalOf(
    { name: profile, version, spec }: Profile,
    blob: BlobContent,
    source: Source,
    facts?: Partial<Order>,
  ): Arrival {
    const order: Order = {
      profile,
      version,
      size: blob.size,
      name: label(source.name),
      contentType: label(source.contentType),
      charset: label(source.charset ?? charsetOf(source.contentType)),
      receivedAt: iso(this.#kernel.clock.now()),
      key: randomUUID(),
      ...facts,
    };
    const job: JobWithTerms = {
      activity: CONVERT,
      ...this.placeOf(spec),
      priority: spec.priority,
      input: JSON.stringify(order),
      lockKey: spec.singleInstance ? `profile:${profile}` : undefined,
      watchers: [PROFILES],
      kept: true,
      terms: this.#termsOf(profile, spec),
    };
    const { warnAfter } = spec.limits;
    return {
      job,
      blob,
      profile,
      days: spec.backup.days,
      indexed: spec.backup.index,
      encoding: encodingLabel(spec.parse?.encoding ?? order.charset),
      warnAfter: warnAfter === undefined ? null : milliseconds(warnAfter),
      starterId: null,
      awaited: order.awaited,
    };
  }

  /** An input is taken even if its queue or context has been deleted. Its job waits until that is defined again. */
  placeOf(spec: ProfileSpec): { queue: string; context: string } {
    try {
      return this.#kernel.admission.placeTask(CONVERT, spec);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { queue: spec.queue ?? STANDARD_QUEUE, context: spec.context ?? SYSTEM_CONTEXT };
    }
  }

  /** Resolves once the backup and the job are on disk. With a `repeat`, a second input of that key makes no job. */
  async receive(arrival: Arrival, repeat?: { key: string; inputHash?: string }): Promise<Received> {
    const { store, settings } = this.#kernel;
    if (repeat) {
      arrival.job.idempotency = {
        key: `${arrival.profile} ${repeat.key}`,
        inputHash: repeat.inputHash ?? "",
        lasts: milliseconds(settings.get("settings").spec.keepIdempotencyKeys),
      };
    }
    const answer = await (store as ProfileStore).receiveInput(arrival);
    if ("id" in answer) return answer;
    if (answer.busy) throw new Refusal("conflict", "an input with this id is being taken just now. Send it again.");
    const first = answer.firstId === undefined ? "another job" : `job ${answer.firstId}`;
    const message = `was used for ${first} with another body. Send the same body, or use a new key.`;
    throw Refusal.invalid({ field: "Idempotency-Key", message });
  }

  #termsOf(profile: string, spec: ProfileSpec): Terms {
    let terms = this.#terms.get(spec);
    if (!terms) {
      terms = termsFor(this.#kernel.catalogue, profile, spec);
      this.#terms.set(spec, terms);
    }
    return terms;
  }
}
