import type { MailView } from "@millrace/sdk/api";
import { texts } from "../../i18n/texts.ts";

export const t = texts({
  subject: ["Subject", "Předmět", "Predmet"],
  recipients: ["Recipients", "Příjemci", "Príjemcovia"],
  source: ["Source", "Původ", "Pôvod"],
  nextAttempt: ["Next attempt", "Další pokus", "Ďalší pokus"],
  none: [
    "The outbox holds no such mail.",
    "V odchozí poště žádná taková zpráva není.",
    "V odchádzajúcej pošte žiadna taká správa nie je.",
  ],
  cancelTitle: ["Give up this mail?", "Zrušit tuto zprávu?", "Zrušiť túto správu?"],
  cancelMail: ["Cancel mail", "Zrušit zprávu", "Zrušiť správu"],
  cancelMeans: [
    "It is not sent to those who have not got it yet.",
    "Kdo ji ještě nedostal, tomu se už neodešle.",
    "Kto ju ešte nedostal, tomu sa už neodošle.",
  ],
});

export const STATES: Record<MailView["state"], string> = texts({
  pending: ["Pending", "Čeká", "Čaká"],
  failed: ["Failed", "Nedoručeno", "Nedoručené"],
  sent: ["Sent", "Odesláno", "Odoslané"],
  cancelled: ["Cancelled", "Zrušeno", "Zrušené"],
});
