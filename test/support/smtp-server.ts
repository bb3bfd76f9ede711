import PostalMime from "postal-mime";
import { SMTPServer } from "smtp-server";
import { onTestFinished } from "vitest";

const refusal = (reply) =>
  reply ? Object.assign(new Error(reply.slice(4)), { responseCode: Number(reply.slice(0, 3)) }) : null;

/**
 * A real SMTP server on loopback, which gathers the mail that it takes, parsed, in `received`. `onRecipient(address)` and
 * `onMail(mail)` may give a reply that refuses, such as "550 no such user". Other options go to the server.
 */
export async function startSmtp({
  port = 0,
  onRecipient = (_address) => undefined,
  onMail = (_mail) => undefined,
  cleanUp = onTestFinished,
  ...options
} = {}) {
  const received = [];
  const server = new SMTPServer({
    authOptional: true,
    disableReverseLookup: true,
    disabledCommands: ["STARTTLS"],
    closeTimeout: 50,
    onRcptTo: ({ address }, _session, answer) => answer(refusal(onRecipient(address))),
    async onData(stream, { envelope, user, secure }, answer) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      const raw = Buffer.concat(await stream.toArray());
      const mail = { ...(await PostalMime.parse(raw)), raw: raw.toString(), recipients, user, secure, at: Date.now() };
      const reply = await onMail(mail);
      if (!reply) received.push(mail);
      answer(refusal(reply));
    },
    ...options,
  });
  // A client that is killed, or distrusts the certificate, is an error to the server.
  server.on("error", () => {});
  await new Promise((resolve) => server.listen(port, "127.0.0.1", resolve));
  const close = () => new Promise((resolve) => server.close(resolve));
  cleanUp(close);
  return { host: "127.0.0.1", port: server.server.address().port, received, close };
}
