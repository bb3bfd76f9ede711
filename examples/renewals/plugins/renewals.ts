import { readFile } from "node:fs/promises";
import { defineActivity, definePlugin, type Job, z } from "@millrace/sdk";

const A_MONTH = 31 * 86_400_000;

/** Stands in for a query of your own system. */
async function policies(job: Job): Promise<{ id: string; email: string; endsOn: string }[]> {
  return JSON.parse(await readFile(job.path("policies.json"), "utf8"));
}

const find = defineActivity({
  description: "Queues a reminder for each policy that ends within a month",
  input: z.object({ today: z.iso.date() }),
  async run({ today }, job) {
    // The whole month, and not only its last day: a morning that was missed then loses nobody.
    const due = (await policies(job)).filter(
      ({ endsOn }) => endsOn >= today && Date.parse(endsOn) - Date.parse(today) <= A_MONTH,
    );
    // The input holds only what the key stands for, so it is the same on each morning.
    for (const { id, endsOn } of due)
      job.enqueue("renewals.remind", { id, endsOn }, { idempotencyKey: `${id} ${endsOn}` });
    return { due: due.map(({ id }) => id) };
  },
});

const remind = defineActivity({
  description: "Mails one policy's holder. A faulty address breaks this job, and no other",
  input: z.object({ id: z.string(), endsOn: z.iso.date() }),
  async run({ id, endsOn }, job) {
    const policy = (await policies(job)).find((each) => each.id === id);
    if (!policy) return;
    job.mail({ to: policy.email, subject: `Your policy ${id} ends on ${endsOn}`, text: "Reply to renew it." });
  },
});

export default definePlugin({ name: "renewals", activities: { find, remind } });
