import { randomBytes, randomUUID } from "node:crypto";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { PermanentError } from "@millrace/sdk";
import { channelConformance, sendWith, TestInbox } from "@millrace/sdk/testing";
import { afterAll, expect, test } from "vitest";
import plugin from "../../plugins/mail/index.ts";
import { startSmtp } from "../support/smtp-server.ts";
import { compose, startDovecot } from "./servers/dovecot.ts";
import { tripwire } from "./tripwire.ts";

const { mail } = plugin.channels;
const REFUSALS = { "unknown@partner.test": "550 no such user", "full@partner.test": "452 mailbox full" };
const relay = await startSmtp({ cleanUp: afterAll, onRecipient: (address) => REFUSALS[address] });
const server = await startDovecot(relay.port);
afterAll(server.remove);

const large = randomBytes(4_500_000).toString("hex");
const attached = (content, filename = "a.bin") => ({ attachments: [{ filename, content: Buffer.from(content) }] });
const texts = (inbox) => inbox.messages.map(({ body }) => (String(body) === large ? "large" : String(body)));

function newRecipient() {
  const to = `${randomUUID()}@partner.test`;
  return {
    options: { ...server.smtp, from: "Us <orders@us.test>", to },
    mails: () => relay.received.filter(({ recipients }) => recipients.includes(to)),
  };
}
const contentOf = ({ attachments }) => Buffer.from(attachments[0].content).toString();

const checks = channelConformance(mail, {
  source() {
    const { options, add } = server.newAccount();
    return { options, offer: (text) => add(attached(text)) };
  },
  destination() {
    const { options, mails } = newRecipient();
    return { options, received: () => [...new Map(mails().map((each) => [each.messageId, contentOf(each)])).values()] };
  },
});
for (const { name, run } of checks) test(name, run);

test("each attachment is a message with its bytes as they are, also in a forwarded mail; a logo is none", async () => {
  const account = server.newAccount();
  const latin1 = Buffer.from("Grüße\nà tous\r\n", "latin1");
  const csv = { content: latin1, contentType: "text/plain; charset=iso-8859-1", contentDisposition: "inline" };
  const forwarded = {
    contentType: "message/rfc822",
    content: await compose({ text: "see", ...attached("inner", "in.xml") }),
  };
  const logo = { filename: "logo.png", content: "png", cid: "logo" };
  await account.add({
    html: '<img src="cid:logo">',
    attachments: [{ ...csv, filename: "C:\\Temp\\Příloha 1.csv" }, logo, forwarded],
  });
  await account.add({ text: "no attachment" });
  await account.add(attached("", "empty.txt"));
  const inbox = new TestInbox();
  await inbox.run(mail, account.options);
  expect(inbox.messages).toMatchObject([
    { name: "Příloha 1.csv", charset: "iso-8859-1", body: latin1 },
    { name: "in.xml", body: Buffer.from("inner") },
    { name: "empty.txt", body: Buffer.of() },
  ]);
  expect(await account.count()).toEqual({ messages: 3, unseen: 1 });
});

test("a pattern chooses attachments, or the whole mail is taken; then it is moved or deleted", async () => {
  const account = server.newAccount();
  const raw = await compose({ attachments: ["a.csv", "b.pdf"].map((filename) => ({ filename, content: filename })) });
  const inbox = new TestInbox();
  await account.add(raw);
  await inbox.run(mail, { ...account.options, pattern: ".*\\.csv", moveTo: "Done" });
  await account.add(raw);
  await inbox.run(mail, { ...account.options, take: "message", delete: true });
  expect(texts(inbox)).toEqual(["a.csv", String(raw)]);
  expect([(await account.count()).messages, (await account.count("Done")).messages]).toEqual([0, 1]);
});

test("mail that was read before the first look is left, and mail that a person reads later is not", async () => {
  const account = server.newAccount();
  await account.add(attached("old and read"), ["\\Seen"]);
  await account.add(attached("old and unread"), [], new Date(2020, 1, 1));
  const inbox = new TestInbox();
  await inbox.run(mail, account.options);
  await account.add(attached("new and read"), ["\\Seen"], new Date(2020, 1, 1));
  await inbox.run(mail, account.options);
  expect(texts(inbox)).toEqual(["old and unread", "new and read"]);
});

test("when the server numbers its mail anew, nothing is missed and nothing taken twice", async () => {
  const account = server.newAccount();
  const inbox = new TestInbox();
  await inbox.run(mail, account.options);
  for (const text of ["deleted", "also deleted", "kept"]) await account.add(attached(text));
  await inbox.run(mail, account.options);
  const validity = () => account.session(async (client) => (await client.mailboxOpen("INBOX")).uidValidity);
  const before = await validity();
  await account.session(async (client) => {
    await client.mailboxOpen("INBOX");
    await client.messageDelete("1:2");
    await client.messageFlagsRemove("1", ["\\Seen"]);
  });
  await account.add(attached("new, under a used UID"), ["\\Seen"], new Date(Date.now() + 2000));
  for (const name of readdirSync(account.home).filter((each) => /^dovecot(?:-uidlist|\.index|\.list)/.test(each))) {
    rmSync(join(account.home, name));
  }
  expect(await validity()).not.toBe(before);

  await inbox.run(mail, account.options);
  expect(texts(inbox)).toEqual(["deleted", "also deleted", "kept", "new, under a used UID"]);
  expect(inbox.log).toContainEqual(expect.stringContaining("UIDVALIDITY"));
});

test("an attachment that the server's death cuts off is not accepted, and its mail stays unread", async () => {
  const account = server.newAccount();
  await account.add(attached(large));
  const wire = await tripwire(server, 3_000_000);
  const inbox = new TestInbox();
  await expect(inbox.run(mail, { ...account.options, port: wire.port })).rejects.toThrow("the IMAP server");
  await wire.tripped;
  await server.start();
  expect([texts(inbox), await account.count()]).toEqual([[], { messages: 1, unseen: 1 }]);
  await inbox.run(mail, account.options);
  expect([texts(inbox), await account.count()]).toEqual([["large"], { messages: 1, unseen: 0 }]);
});

test("a mail that the server's death cuts off does not arrive, and its retry does", async () => {
  const { options, mails } = newRecipient();
  const wire = await tripwire(server, 300_000, options.port);
  const content = large.slice(0, 1_000_000);
  await expect(sendWith(mail, content, { ...options, port: wire.port })).rejects.toMatchObject({ name: "Error" });
  await wire.tripped;
  await server.start();
  await sendWith(mail, content, options);
  expect(mails().map((each) => contentOf(each) === content)).toEqual([true]);
});

test("data adds no header and no recipient, and the result may be the mail's own text", async () => {
  const { options, mails } = newRecipient();
  const placeholders = { index: 1, record: { note: "hi\r\nBcc: spy@else.test", cc: "a@partner.test, spy@else.test" } };
  const settings = { placeholders, contentType: "text/csv; charset=utf-8" };
  await sendWith(mail, "Grüße", { ...options, subject: "{record.note}", inline: true }, settings);
  expect(mails()).toMatchObject([
    {
      recipients: [options.to],
      subject: expect.stringMatching(/^hi +Bcc/),
      text: expect.stringMatching(/^Grüße/),
      attachments: [],
    },
  ]);
  await expect(sendWith(mail, "1", { ...options, cc: "{record.cc}" }, settings)).rejects.toThrow(
    "not one bare mail address",
  );
});

test("a recipient who is refused for good breaks the job, and one who is refused for now is retried", async () => {
  const { options } = newRecipient();
  const failure = (to) => sendWith(mail, "1", { ...options, to }).catch((error) => error);
  expect(await failure("unknown@partner.test")).toBeInstanceOf(PermanentError);
  expect(await failure("full@partner.test")).toMatchObject({ name: "Error" });
  expect((await failure([options.to, "unknown@partner.test"])).message).toContain(
    `for ${options.to}, but not for unknown@`,
  );
});

test("TLS checks the authority and the name, and a wrong password is named", async () => {
  const imap = { ...server.newAccount().options, host: "localhost", ca: server.ca };
  const receive = (options) => new TestInbox().run(mail, options);
  const send = (options) => sendWith(mail, "1", options);
  const ways = [
    [receive, imap],
    [receive, { ...imap, port: server.tlsPort, secure: true }],
    [send, { ...newRecipient().options, host: "localhost", ca: server.ca }],
  ];
  for (const [use, options] of ways) {
    await use(options);
    await expect(use({ ...options, ca: undefined, starttls: true })).rejects.toThrow("certificate");
    await expect(use({ ...options, host: "127.0.0.1" })).rejects.toThrow("altnames");
    await expect(use({ ...options, password: "wrong" })).rejects.toThrow("Authentication failed");
  }
  const inClear = { host: "127.0.0.1", port: relay.port, from: "a@us.test", to: "b@partner.test", starttls: true };
  await expect(send(inClear)).rejects.toThrow("STARTTLS");
});
