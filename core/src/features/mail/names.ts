/** The service that sends the outbox. */
export const MAIL_SENDER = "mailSender";
