import { lookup } from "node:dns/promises";
import { resolve } from "node:path";
import { ExecutedJob } from "../executor/job.ts";
import { checkMail } from "../executor/mail/check-mail.ts";
import type { Job } from "../job.ts";
import type { Mail } from "../mail.ts";

/** Where a job may go. No context stands behind it, so it allows every host and path. */
export function openReach(
  signal: AbortSignal,
  { folder = ".", fetch: send = fetch }: { folder?: string; fetch?: Job["fetch"] } = {},
): Pick<Job, "fetch" | "path" | "address"> {
  const signalOf = (own: AbortSignal | null = signal): AbortSignal | null => own && AbortSignal.any([signal, own]);
  return {
    fetch: (input, init) => send(input, { ...init, signal: signalOf(init?.signal) }),
    path: (path) => resolve(folder, path),
    address: async (host) => (await lookup(host)).address,
  };
}

/** The executor's job, with a test in the place of a node. */
export class TestAttempt extends ExecutedJob {
  readonly mails: Mail[] = [];
  readonly driver = undefined;
  context = "system";
  surroundings: Parameters<typeof openReach>[1];
  /** For a job that has no activity. */
  work: ((job: Job) => unknown) | undefined;

  get fetch(): Job["fetch"] {
    return openReach(this.signal, this.surroundings).fetch;
  }

  get path(): Job["path"] {
    return openReach(this.signal, this.surroundings).path;
  }

  get address(): Job["address"] {
    return openReach(this.signal, this.surroundings).address;
  }

  get mail(): Job["mail"] {
    return (mail) => {
      checkMail(mail);
      this.addEffect("mail", "null");
      this.mails.push(structuredClone(mail));
    };
  }

  hold(): undefined {}

  runOwn(): unknown {
    return this.work?.(this);
  }
}
