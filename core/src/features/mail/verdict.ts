import type { Recipient } from "@millrace/sdk/api";

/** What we read of nodemailer's errors. */
export interface SmtpError {
  message: string;
  code?: string;
  command?: string;
  response?: string;
  responseCode?: number;
  recipient?: string;
  rejectedErrors?: SmtpError[];
}

export interface Reply {
  /** Of the mail as a whole. */
  error?: SmtpError;
  /** Of single recipients. */
  refusals: SmtpError[];
}

export interface Verdict {
  /** For each recipient; null for one who was not tried. */
  results: (Omit<Recipient, "address"> | null)[];
  /** The server could not be reached or used, whatever the mail. */
  serverFault?: string;
}

/** Only a refusal of the recipient or of the content is the mail's own. 421 closes the service, and 530 wants a login. */
function isMailsOwn({ code, command, responseCode }: SmtpError): boolean {
  if (responseCode === 421 || responseCode === 530) return false;
  return command === "RCPT TO" || command === "DATA" || code === "EMESSAGE" || responseCode === 552;
}

/** `tried` has null for those who were left out. `clean` makes the server's words fit to be kept. */
export function judge(
  tried: (string | null)[],
  { error, refusals }: Reply,
  isLast: boolean,
  clean: (text: string) => string,
): Verdict {
  const results = tried.map((address): Verdict["results"][number] => {
    if (address === null) return null;
    const fault = refusals.find(({ recipient }) => recipient?.toLowerCase() === address.toLowerCase()) ?? error;
    if (!fault) return { state: "sent" };
    const final = isLast || (isMailsOwn(fault) && (fault.responseCode ?? 500) >= 500);
    return { state: final ? "failed" : "pending", error: clean(fault.response ?? fault.message) };
  });
  return { results, serverFault: error && !isMailsOwn(error) ? clean(error.message) : undefined };
}
