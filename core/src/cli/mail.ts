import type { MailView } from "@millrace/sdk/api";
import { type Command, Option } from "commander";
import { Client, pathOf } from "./client/client.ts";
import { clientCommand, listCommand } from "./client/options.ts";
import { addPaging, type PagingOptions, printPage } from "./client/paging.ts";
import { printFields, remark, toSecond } from "./output/table.ts";
import { oneLine, print, printJson } from "./output/terminal.ts";

export function registerMail(program: Command): void {
  const mail = clientCommand(program, "mail").description("list, inspect, retry and cancel the outbox's mail");

  addPaging(listCommand(mail))
    .description("list the outbox, newest first (the default)")
    .addOption(
      new Option("--state <state>", "only mail in this state").choices(["pending", "sent", "failed", "cancelled"]),
    )
    .option("--job <id>", "only the mail of this job")
    .action((options: PagingOptions) =>
      printPage<MailView>(mail.opts(), "/mail", options, "mail", {
        id: ({ id }) => id,
        state: ({ state }) => state,
        created: ({ createdAt }) => toSecond(createdAt),
        to: ({ recipients: [first, ...others] }) => `${first?.address}${others.length > 0 ? ` +${others.length}` : ""}`,
        subject: ({ subject }) => remark(subject),
        remark: ({ error, why }) => remark(error ?? why ?? "-"),
      }),
    );

  mail
    .command("show <id>")
    .description("show how a mail has fared with each recipient")
    .action(async (id: string) => {
      const shown = await new Client(mail.opts()).get<MailView>(pathOf("mail", id));
      if (mail.opts().json) return printJson(shown);
      const recipients = shown.recipients.map(({ address, state, error }) =>
        oneLine(`${address}: ${state}${error ? ` (${error})` : ""}`),
      );
      printFields({
        Subject: shown.subject,
        State: shown.state,
        Why: shown.why,
        Recipients: recipients.join("\n"),
        Job: shown.jobId,
        Key: shown.key,
        "Message-ID": shown.messageId,
        Attempts: shown.attempts,
        Error: shown.error,
        Created: shown.createdAt,
        "Next attempt": shown.nextAttemptAt,
        Ended: shown.endedAt,
      });
    });

  const changes = {
    retry: "try a mail now, for the recipients who have not got it",
    cancel: "give up a mail that is pending or has failed",
  };
  for (const [verb, description] of Object.entries(changes)) {
    mail
      .command(`${verb} <id>`)
      .description(description)
      .action(async (id: string) => {
        const changed = await new Client(mail.opts()).post<MailView>(`${pathOf("mail", id)}/${verb}`);
        return mail.opts().json ? printJson(changed) : print(`Mail ${changed.id} is ${changed.state}.`);
      });
  }
}
