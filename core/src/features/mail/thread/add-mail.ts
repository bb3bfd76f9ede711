import { createHash, randomUUID } from "node:crypto";
import { type Mail, PermanentError } from "@millrace/sdk";
import { oneLine } from "@millrace/sdk/executor/mail/addresses";
import { checkMail } from "@millrace/sdk/executor/mail/check-mail";
import { REDACTED } from "@millrace/sdk/executor/redaction/redactor";
import { knowsSecrets, redactFields, redactText } from "@millrace/sdk/executor/secrets";
import type { RunningJob } from "../../../runner/thread/job.ts";
import { type MailEffect, recipientsOf } from "../letter.ts";

const MOST = { mails: 10_000, characters: 50_000_000 };

/** `job.mail`. */
export function addMail(job: RunningJob, mail: Mail): void {
  const { letter, key } = checkMail(mail);
  // Secrets are looked for in what was given, since checking has changed its spelling.
  const given = JSON.stringify([mail.to, mail.cc, mail.bcc]);
  const hidden = redactFields(given) !== given;
  const effect: MailEffect = {
    token: key === undefined ? randomUUID() : createHash("sha256").update(JSON.stringify(key)).digest("hex"),
    shown: {
      key: key && redactText(key),
      subject: oneLine(redactText(mail.subject)),
      recipients: recipientsOf(letter).map((address) => (hidden ? REDACTED : address)),
    },
    letter: JSON.stringify(letter),
    // One in a zipped attachment could not be found, so none is looked for.
    mayHoldSecret: knowsSecrets(),
  };

  const json = JSON.stringify(effect);
  if ((job.effects?.mail?.length ?? 0) >= MOST.mails || job.charactersOf("mail") + json.length > MOST.characters)
    throw new PermanentError(
      `a job may send ${MOST.mails} mails, of 50 MB together. Split the work over several jobs.`,
    );
  job.addEffect("mail", json);
}
