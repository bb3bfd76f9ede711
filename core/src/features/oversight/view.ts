import type { AlertState, AlertView, Language } from "@millrace/sdk/api";
import { iso, isoOrNull } from "../../kernel/iso.ts";
import type { AlertRecord } from "../alerts/operations.ts";
import { titleOf } from "./titles.ts";

export const stateOf = ({ resolvedAt, dismissedAt }: AlertRecord): AlertState =>
  resolvedAt !== null ? "resolved" : dismissedAt !== null ? "dismissed" : "open";

export function alertView(alert: AlertRecord, language: Language): AlertView {
  const { id, kind, count } = alert;
  const subject = JSON.parse(alert.subject);
  return {
    id: String(id),
    kind,
    state: stateOf(alert),
    subject,
    title: titleOf(kind, subject, count, language),
    message: JSON.parse(alert.message ?? "null"),
    count,
    link: JSON.parse(alert.link),
    raisedAt: iso(alert.raisedAt),
    sentAt: isoOrNull(alert.sentAt),
    dismissedAt: isoOrNull(alert.dismissedAt),
    resolvedAt: isoOrNull(alert.resolvedAt),
  };
}
