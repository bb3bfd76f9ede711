import { type Inbox, PermanentError } from "@millrace/sdk";
import type { IPublishPacket } from "mqtt";
import { KEY_PROPERTY, link, newClientId } from "./link.ts";
import type { Receiving } from "./options.ts";
import { digestOf, type Recent, recognise } from "./redelivery.ts";

/** What we know of the session that the broker keeps for a profile. */
interface Session {
  clientId: string;
  topics: string[];
  recent: Recent;
}

/** How long the broker is asked to keep messages for a profile that is away. */
const SESSION_SECONDS = 30 * 86_400;
/** How long the answer to a subscription may take, since it waits behind the messages that the broker has kept. */
const BEHIND_BACKLOG = 3_600_000;
const ALIVE_EVERY = 15_000;

export async function listen(options: Receiving, inbox: Inbox): Promise<void> {
  const saved = await inbox.cursor.get<Partial<Session>>();
  const clientId = options.clientId ?? saved?.clientId ?? newClientId();
  const session = saved?.clientId === clientId ? (saved as Session) : { clientId, topics: [], recent: [] };
  if (session !== saved) await inbox.cursor.set(session);

  const properties = { sessionExpiryInterval: SESSION_SECONDS, receiveMaximum: 20 };
  const { client, connected, ended, awaitAnswer, cut } = await link(
    options,
    { clientId, clean: false, properties },
    inbox,
  );
  client.once("connect", ({ sessionPresent }) => {
    if (sessionPresent) return;
    if (session.topics.length > 0)
      inbox.log.warn("the broker has lost its session, and any messages that waited in it");
    session.recent = [];
  });

  // Both messages and subscriptions change the cursor, so they take turns.
  let turn: Promise<unknown> = Promise.resolve();
  let over = false;
  function inTurn(work: () => Promise<unknown>): void {
    turn = turn
      .then(() => over || work())
      .catch((error) => {
        over = true;
        cut(error);
      });
  }
  // The library acknowledges a message, and reads the next, when this calls back.
  client.handleMessage = (packet, acknowledge) =>
    inTurn(() => take(packet, session, options, inbox).then(() => acknowledge()));

  const alive = setInterval(() => inbox.alive(), ALIVE_EVERY);
  try {
    await connected;
    const topics = [options.topic].flat();
    const dropped = session.topics.filter((topic) => !topics.includes(topic));
    if (dropped.length > 0) await awaitAnswer(client.unsubscribeAsync(dropped), BEHIND_BACKLOG);
    const granted = await awaitAnswer(client.subscribeAsync(topics, { qos: 1 }), BEHIND_BACKLOG);
    const weak = granted.find(({ qos }) => qos !== 1);
    if (weak)
      throw new PermanentError(`the MQTT broker does not grant QoS 1 for ${weak.topic}, so messages could be lost`);
    inTurn(() => inbox.cursor.set(Object.assign(session, { topics })).then(() => inbox.alive()));
    throw await ended;
  } catch (error) {
    if (!inbox.signal.aborted) throw error;
  } finally {
    over = true;
    clearInterval(alive);
    cut(new Error("stopped"));
    await turn;
  }
}

async function take(packet: IPublishPacket, session: Session, { retained }: Receiving, inbox: Inbox): Promise<void> {
  const { topic, payload, retain, properties: { contentType, userProperties } = {} } = packet;
  const { again, recent } = recognise(session.recent, packet);
  if (again || (retain && !retained)) return;
  const key = userProperties?.[KEY_PROPERTY];
  // A retained message comes again with each subscription.
  const identity = typeof key === "string" ? key : retain ? payload : undefined;
  await inbox.accept({
    body: Buffer.from(payload),
    name: topic.replaceAll("/", "_"),
    contentType,
    charset: /charset="?([\w-]+)/i.exec(contentType ?? "")?.[1],
    id: identity === undefined ? undefined : digestOf(topic, identity),
    cursor: { ...session, recent },
  });
  session.recent = recent;
}
