import type { MailView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Collection } from "./client/collection.ts";
import { stateOption } from "./client/options.ts";
import { remark, toSecond } from "./output/table.ts";
import { oneLine } from "./output/terminal.ts";

const recipientsOf = ({ recipients }: MailView): string =>
  recipients
    .map(({ address, state, error }) => oneLine(`${address}: ${state}${error ? ` (${error})` : ""}`))
    .join("\n");

export function registerMail(program: Command): void {
  const mail = new Collection<MailView>(program, "mail", "list, inspect, retry and cancel the outbox's mail", {
    thing: "mail",
    key: "id",
  });

  mail
    .addList("list the outbox, newest first", {
      id: ({ id }) => id,
      state: ({ state }) => state,
      created: ({ createdAt }) => toSecond(createdAt),
      to: ({ recipients: [first, ...others] }) => `${first?.address}${others.length > 0 ? ` +${others.length}` : ""}`,
      subject: ({ subject }) => remark(subject),
      remark: ({ error, why }) => remark(error ?? why),
    })
    .addOption(stateOption(["pending", "sent", "failed", "cancelled"]))
    .option("--job <id>", "only the mail of this job");

  mail.addShow("show how a mail has fared with each recipient", (shown) => ({
    Subject: shown.subject,
    State: shown.state,
    Why: shown.why,
    Recipients: recipientsOf(shown),
    Job: shown.jobId,
    Key: shown.key,
    "Message-ID": shown.messageId,
    Attempts: shown.attempts,
    Error: shown.error,
    Created: shown.createdAt,
    "Next attempt": shown.nextAttemptAt,
    Ended: shown.endedAt,
  }));

  mail.addActions(
    {
      retry: "try a mail now, for the recipients who have not got it",
      cancel: "give up a mail that is pending or has failed",
    },
    ({ state }) => state,
  );
}
