import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { contentsOf } from "../support/folder-contents.ts";
import { startNode } from "../support/node.ts";
import { startSmtp } from "../support/smtp-server.ts";
import { startDatabase } from "./servers/database.ts";
import { startDovecot } from "./servers/dovecot.ts";
import { startMosquitto } from "./servers/mosquitto.ts";
import { startOpenSsh } from "./servers/openssh.ts";
import { tripwire } from "./tripwire.ts";

const relay = await startSmtp({ cleanUp: afterAll });
const servers = await Promise.all([startOpenSsh(), startMosquitto(), startDatabase(), startDovecot(relay.port)]);
const [sshd, broker, database, dovecot] = servers;
afterAll(() => Promise.all(servers.map((server) => server.remove())));

/** A port to a server that dies in the first large transfer, and comes back. */
async function shaky(server) {
  const { port, tripped } = await tripwire(server, 200_000);
  return { port, revived: tripped.then(server.start) };
}

async function troublesOf(node) {
  const { items: services } = await node.get("/services?parent=Import");
  const { items: jobs } = await node.get("/jobs?activity=system.profile");
  return JSON.stringify([
    services.map(({ name, status }) => [name, status.state, status.lastError]),
    jobs.map(({ origin, state, error }) => [origin.profile, state, error?.message]),
  ]);
}

test.for(["node", "deno"])(
  "on %s, an order passes once and whole through each protocol, though every server dies on the way",
  { timeout: 180_000 },
  async (on) => {
    const node = await startNode({ on });
    const order = { text: randomBytes(200_000).toString("hex") };
    const [mailbox, from, to] = [dovecot.newAccount(), sshd.newFolder(), sshd.newFolder()];
    const { topic } = broker.newTopic();
    const { url, table } = await database.newTable();
    const wires = await Promise.all([dovecot, sshd, broker, database].map(shaky));
    const [imap, ssh, mqtt, postgres] = wires.map(({ port }) => port);

    const secureMail = { host: "localhost", ca: dovecot.ca };
    const rows = { channel: "sql", url: url.replace(database.port, postgres), table };
    const profiles = {
      "from-mqtt": {
        receive: { channel: "mqtt", ...broker.secure, topic },
        parse: { format: "json" },
        store: rows,
      },
      "from-sql": {
        receive: { ...rows, url, cursor: "id", interval: "200ms" },
        deliver: [
          { channel: "sftp", ...to },
          { channel: "mail", ...dovecot.smtp, ...secureMail, from: "a@us.test", to: `${on}@partner.test` },
        ],
      },
      "from-sftp": {
        receive: { channel: "sftp", ...from, settle: "0s", interval: "1s" },
        // Mosquitto acknowledges before it saves, so a death just after that could lose the message.
        deliver: [{ channel: "mqtt", url: `mqtt://127.0.0.1:${mqtt}`, topic }],
      },
      "from-mail": {
        receive: { channel: "mail", ...mailbox.options, ...secureMail, port: imap, interval: "1s" },
        deliver: [{ channel: "sftp", ...from, port: ssh }],
      },
    };
    for (const [name, spec] of Object.entries(profiles)) {
      await node.put(`/profiles/${name}`, { ...spec, retry: { attempts: 50, initialDelay: "200ms", factor: 1 } });
    }
    await eventually(() => expect(broker.log()).toContain(topic));
    await mailbox.add({ attachments: [{ filename: "order.json", content: JSON.stringify(order) }] });

    const mails = () => relay.received.filter(({ recipients }) => recipients[0] === `${on}@partner.test`);
    await eventually(async () => expect(mails(), await troublesOf(node)).toHaveLength(1), 150_000);
    await Promise.all(wires.map(({ revived }) => revived));
    const results = [Buffer.from(mails()[0].attachments[0].content), ...Object.values(contentsOf(to.directory))];
    expect(results.map((result) => JSON.parse(result).map(({ text }) => text === order.text))).toEqual([
      [true],
      [true],
    ]);
    for (const name of Object.keys(profiles)) {
      await eventually(async () =>
        expect((await node.get(`/jobs?profile=${name}`)).items).toMatchObject([{ state: "succeeded" }]),
      );
    }
    expect([readdirSync(from.directory), await mailbox.count()]).toEqual([[], { messages: 1, unseen: 0 }]);
  },
);
