import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ImapFlow } from "imapflow";
import { createTransport } from "nodemailer";
import { makeAuthority } from "../../support/certificate.ts";
import { freePort } from "../../support/postgres-server.js";
import { owner, ownerName, serverFolder, startDaemon } from "./daemon.ts";

const password = "open-sesame";
const composer = createTransport({ streamTransport: true, buffer: true, newline: "windows" });

export const compose = async (mail) =>
  (await composer.sendMail({ from: "a@partner.test", to: "b@us.test", ...mail })).message;

/** Dovecot with IMAP, and with SMTP submission that hands mail on to `relayPort`. Any name is an account. */
export async function startDovecot(relayPort) {
  const folder = serverFolder("dovecot");
  const [port, tlsPort, smtpPort] = [await freePort(), await freePort(), await freePort()];
  const authority = makeAuthority(folder);
  const { cert, key } = authority.issue("mail", "DNS:localhost");
  const group = execFileSync("id", ["-gn"], { ...owner, cwd: "/", encoding: "utf8" }).trim();
  const listener = (name, at) => `inet_listener ${name} {\n port = ${at}\n }`;
  writeFileSync(
    join(folder, "dovecot.conf"),
    `protocols = imap submission
    listen = 127.0.0.1
    hostname = us.test
    base_dir = ${folder}/run
    state_dir = ${folder}/state
    log_path = /dev/stderr
    default_internal_user = ${ownerName}
    default_internal_group = ${group}
    default_login_user = ${ownerName}
    first_valid_uid = 1
    auth_failure_delay = 0
    mail_location = maildir:${folder}/mail/%u
    mail_max_userip_connections = 100
    ssl_cert = <${cert}
    ssl_key = <${key}
    submission_relay_host = 127.0.0.1
    submission_relay_port = ${relayPort}
    passdb {\n driver = static\n args = password=${password}\n }
    userdb {\n driver = static\n args = home=${folder}/mail/%u\n }
    service anvil {\n chroot =\n unix_listener anvil-auth-penalty {\n mode = 0\n }\n }
    service imap-login {\n chroot =\n ${listener("imap", port)}\n ${listener("imaps", tlsPort)}\n }
    service submission-login {\n chroot =\n ${listener("submission", smtpPort)}\n }
    `,
  );

  return {
    ...(await startDaemon("dovecot", ["-F", "-c", join(folder, "dovecot.conf")], { folder, port })),
    tlsPort,
    ca: readFileSync(authority.file, "utf8"),
    smtp: { host: "127.0.0.1", port: smtpPort, user: "sender", password },
    newAccount() {
      const user = randomUUID();
      async function session(work) {
        const auth = { user, pass: password };
        const client = new ImapFlow({ host: "127.0.0.1", port, secure: false, doSTARTTLS: false, auth, logger: false });
        await client.connect();
        return work(client).finally(() => client.logout());
      }
      return {
        options: { host: "127.0.0.1", port, user, password },
        home: join(folder, "mail", user),
        session,
        /** A mail is its bytes, or what nodemailer takes. */
        add: (mail, flags = [], date = undefined) =>
          session(async (client) =>
            client.append("INBOX", Buffer.isBuffer(mail) ? mail : await compose(mail), flags, date),
          ),
        count: (mailbox = "INBOX") =>
          session(async (client) => {
            const { messages, unseen } = await client.status(mailbox, { messages: true, unseen: true });
            return { messages, unseen };
          }),
      };
    },
  };
}
