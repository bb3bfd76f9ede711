import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { makeAuthority } from "../../support/certificate.ts";
import { eventually } from "../../support/client.ts";
import { query } from "../../support/database.ts";
import { shareNode, startNode } from "../../support/node.ts";
import { makeProject } from "../../support/project.ts";
import { millrace } from "../../support/runtime.ts";
import { startSmtp } from "../../support/smtp-server.ts";
import { postPlugin as files } from "./post-plugin.ts";

const node = await shareNode(afterAll, { files, env: { MILLRACE_SECRET_KEY: "k".repeat(32) } });
const cli = (...words) => millrace(words, { cwd: node.folder });
const TO = "ann@example.com";
const QUICK = { from: "Shop <shop@example.com>", retry: { initialDelay: "50ms", maxDelay: "200ms" } };
const use = ({ host, port }, more = {}, on = node) => on.put("/settings", { smtp: { host, port, ...QUICK, ...more } });

async function server(options = {}, settings = {}) {
  const smtp = await startSmtp(options);
  await use(smtp, settings);
  return smtp;
}

/** The mails that a job has left in the outbox, oldest first. */
const mailsOf = async ({ id }, on = node) => (await on.get(`/mail?job=${id}`)).items.reverse();
const send = async (...mails) => mailsOf(await node.run("post.send", { mails }));
const reach = ({ id }, expected, on = node) =>
  eventually(async () => {
    const mail = await on.get(`/mail/${id}`);
    expect(mail).toMatchObject(expected);
    return mail;
  });

test("mail waits and says why until a server is set, can be cancelled meanwhile, and arrives as it was written", async () => {
  const [mail, unwanted] = await send(
    {
      to: "Žofie Nová <zofie@example.com>",
      cc: [TO],
      bcc: "boss@example.com",
      subject: "Faktura č. 7\r\nBcc: eve@example.com",
      text: "Příliš\n.\nžluťoučký",
      html: "<b>7</b>",
      attachments: [{ filename: 'účet "7".csv', content: "a;č\n" }],
    },
    { to: TO, subject: "unwanted" },
  );
  expect(mail).toMatchObject({ state: "pending", why: expect.stringContaining("no mail server is set") });
  expect((await cli("mail")).stdout).toContain("no mail server is set");
  expect((await cli("mail", "cancel", unwanted.id)).stdout).toBe(`Mail ${unwanted.id} is cancelled.\n`);

  const { received } = await server();
  const { messageId } = await reach(mail, { state: "sent", attempts: 1, why: null });
  await reach((await mailsOf(await node.run("post.bytes", { to: TO })))[0], { state: "sent" });
  expect(received).toMatchObject([
    {
      messageId,
      recipients: ["zofie@example.com", TO, "boss@example.com"],
      from: { name: "Shop", address: "shop@example.com" },
      to: [{ name: "Žofie Nová" }],
      subject: "Faktura č. 7 Bcc: eve@example.com",
      text: expect.stringContaining("Příliš\n.\nžluťoučký"),
      html: expect.stringContaining("<b>7</b>"),
      attachments: [{ filename: 'účet "7".csv', mimeType: "text/csv" }],
    },
    { subject: "bytes" },
  ]);
  expect(received[0].raw).not.toContain("boss@");
  expect(received.map(({ attachments }) => Buffer.from(attachments[0].content))).toEqual([
    Buffer.from("a;č\n"),
    Buffer.of(0, 255, 10),
  ]);
  expect((await node.request("POST", `/mail/${mail.id}/retry`)).status).toBe(409);
});

test("a job that fails sends nothing, a faulty mail breaks its job, and a key sends once across jobs", async () => {
  const { received } = await server();
  const mail = { to: TO, subject: "once", key: "invoice-7" };
  expect(await mailsOf(await node.run("post.send", { mails: [mail], fail: true }))).toEqual([]);
  expect(await node.run("post.send", { mails: [mail, { to: "ann", subject: "s" }] })).toMatchObject({
    state: "broken",
    attempts: 1,
    error: { message: expect.stringContaining('to: "ann" is not an address') },
  });
  const made = (await Promise.all([send(mail, mail), send(mail), send(mail)])).flat();
  expect(made).toMatchObject([{ key: "invoice-7" }]);
  await reach(made[0], { state: "sent" });
  expect(await send(mail)).toEqual([]);
  expect(received).toHaveLength(1);
});

test("a refused recipient fails alone, a deferred one is tried again, and a retry reaches only who is left", async () => {
  const replies = { "gone@example.com": ["550 no such user"], "busy@example.com": ["451 later", "451 later"] };
  const { received } = await server({ onRecipient: (address) => replies[address]?.shift() });
  const [mail] = await send({ to: ["gone@example.com", TO, "busy@example.com"], subject: "s" });
  const recipients = [{ state: "failed", error: "550 no such user" }, { state: "sent" }, { state: "sent" }];
  const { messageId } = await reach(mail, { state: "failed", attempts: 3, recipients });
  expect((await cli("mail", "show", mail.id)).stdout).toContain("gone@example.com: failed (550 no such user)");
  expect((await node.get("/alerts?kind=mail-failed")).items).toMatchObject([{ state: "open", count: 1 }]);

  await node.post(`/mail/${mail.id}/retry`);
  await reach(mail, { state: "sent" });
  expect(received.map((each) => [each.messageId, ...each.recipients])).toEqual(
    [TO, "busy@example.com", "gone@example.com"].map((address) => [messageId, address]),
  );
  expect((await node.get("/alerts?kind=mail-failed")).items).toMatchObject([{ state: "resolved" }]);
});

test("content that is refused for good fails at once, and one that is always deferred when its attempts are over", async () => {
  const onMail = ({ subject }) => ({ spam: "554 spam", full: "452 full" })[subject];
  await server({ onMail }, { retry: { ...QUICK.retry, attempts: 3 } });
  const [spam, full, fine] = await send(...["spam", "full", "fine"].map((subject) => ({ to: TO, subject })));
  await reach(spam, { state: "failed", attempts: 1, error: `${TO}: 554 spam` });
  await reach(full, { state: "failed", attempts: 3 });
  await reach(fine, { state: "sent", attempts: 1 });
});

test("the rate holds mail back, and says so", async () => {
  const tried = (await node.get("/mail")).items.filter(({ attempts }) => attempts > 0).length;
  const smtp = await server({}, { rate: { limit: tried + 2, per: "1d" } });
  const mails = await send(...Array(3).fill({ to: TO, subject: "s" }));
  await reach(mails[1], { state: "sent" });
  await reach(mails[2], { state: "pending", attempts: 0, why: expect.stringContaining("smtp.rate") });
  await use(smtp, { rate: { limit: 1, per: "300ms" } });
  await reach(mails[2], { state: "sent" });
  expect(smtp.received).toHaveLength(3);
});

test("mail outlasts an untrusted certificate and a wrong password, which raise an alert, and then goes over TLS", async () => {
  const authority = makeAuthority(makeProject());
  const { cert, key } = authority.issue("smtp");
  const password = "correct-horse-battery";
  const onAuth = (given, _session, answer) =>
    given.password === password ? answer(null, { user: given.username }) : answer(new Error(`not ${given.password}`));
  const options = {
    cert: readFileSync(cert),
    key: readFileSync(key),
    disabledCommands: [],
    authOptional: false,
    onAuth,
  };
  const login = { user: "shop", password: "wrong-horse-battery", starttls: true };
  const smtp = await server(options, login);
  const [mail] = await send({ to: TO, subject: "s" });
  await reach(mail, { state: "pending", error: expect.stringMatching(/certificate/i) });
  const ca = readFileSync(authority.file, "utf8");
  await use(smtp, { ...login, ca });
  await reach(mail, { state: "pending", error: expect.stringContaining("535 not [redacted]") });
  await eventually(async () => expect((await node.get("/alerts?kind=smtp-failing&state=open")).items).toHaveLength(1));

  expect(JSON.stringify(await use(smtp, { ...login, ca, password }))).not.toContain(password);
  await reach(mail, { state: "sent" });
  expect(smtp.received).toMatchObject([{ user: "shop", secure: true }]);
  expect((await node.get("/alerts?kind=smtp-failing&state=open")).items).toEqual([]);
});

test("mail says so while the password's secret is missing, and goes once that is stored", async () => {
  const onAuth = ({ username }, _session, answer) => answer(null, { user: username });
  const { received } = await server({ onAuth, allowInsecureAuth: true }, { user: TO, password: { secret: "late" } });
  const [mail] = await send({ to: TO, subject: "s" });
  await reach(mail, { state: "pending", why: expect.stringContaining('there is no secret "late"') });
  await node.put("/secrets/late", { value: "better-late" });
  await reach(mail, { state: "sent" });
  expect(received).toMatchObject([{ user: TO }]);
});

test("a secret in a mail reaches its recipient, and lies nowhere in clear", async () => {
  const word = "open-sesame-4711";
  await node.put("/secrets/word", { value: word });
  const replies = [`550 <${word}@example.com> is unknown`];
  const { received } = await server({ onRecipient: () => replies.shift() });
  const [mail] = await mailsOf(await node.run("post.secret"));
  expect(JSON.stringify(await reach(mail, { state: "failed", subject: "The word is [redacted]" }))).not.toContain(word);
  const data = join(node.folder, "data");
  const stored = node.databaseUrl
    ? JSON.stringify(
        await query(node.databaseUrl, "select * from millrace.mails join millrace.mail_letters on id = mail_id"),
      )
    : readdirSync(data)
        .flatMap((name) => (/\.db(-wal)?$/.test(name) ? readFileSync(join(data, name), "latin1") : []))
        .join();
  expect([stored.includes("The word is [redacted]"), stored.includes(word)]).toEqual([true, false]);
  await node.post(`/mail/${mail.id}/retry`);
  await reach(mail, { state: "sent" });
  expect(received).toMatchObject([{ recipients: [`${word}@example.com`], subject: `The word is ${word}` }]);
});

test("a mail that was on its way when the node was killed goes again under the same Message-ID", async () => {
  const first = await startNode({ files });
  const smtp = await startSmtp({ onMail: async () => void (await first.stop("SIGKILL")) });
  const [mail] = await mailsOf(await first.run("post.send", { mails: [{ to: TO, subject: "s", key: "k" }] }), first);
  await use(smtp, {}, first);
  await first.ended;
  const { messageId } = await reach(mail, { state: "sent", attempts: 2 }, await startNode({ folder: first.folder }));
  expect(smtp.received.map((each) => each.messageId)).toEqual([messageId, messageId]);
});
