import { type Inbox, PermanentError } from "@millrace/sdk";
import { compilePattern } from "@millrace/sdk/folder";
import { ImapFlow } from "imapflow";
import { attachmentsOf, type Part } from "./attachments.ts";
import type { Receiving } from "./options.ts";
import { routeTo } from "./route.ts";
import { takePart } from "./take-part.ts";

/** How far a mailbox has been read. */
interface Position {
  /** The mailbox and its UIDVALIDITY. Under another, the UIDs below mean nothing. */
  of: string;
  /** The last UID that has been dealt with. */
  done: number;
  /** Mail below this UID was there at the first look. Of that, only what is unread or came after `since` is taken. */
  firstNew: number;
  /** When the latest mail came that has been dealt with, or the first look. */
  since: number;
}

const DAY = 86_400_000;

export async function poll(options: Receiving, inbox: Inbox): Promise<void> {
  const { user, password, ca, timeout } = options;
  const usualPort = (options.secure ?? options.starttls === undefined) ? 993 : 143;
  const { starttls, ...route } = await routeTo(options, options.port ?? usualPort, inbox);
  const client = new ImapFlow({
    ...route,
    doSTARTTLS: route.secure ? undefined : starttls,
    tls: { ca },
    auth: { user, pass: password },
    logger: false,
    disableAutoIdle: true,
    // With it, a server would undo the encoding of an attachment by itself, and might change its line ends.
    disableBinary: true,
    connectionTimeout: timeout,
    greetingTimeout: timeout,
    socketTimeout: timeout,
  });
  // The command that is under way fails too.
  client.on("error", () => {});
  const close = (): void => client.close();
  inbox.signal.throwIfAborted();
  inbox.signal.addEventListener("abort", close);
  try {
    await client.connect();
    await readMailbox(client, options, inbox);
    await client.logout();
  } catch (cause) {
    const { message, responseText } = cause as Error & { responseText?: string };
    throw new Error(`the IMAP server ${options.host}:${route.port}: ${responseText ?? message}`, { cause });
  } finally {
    inbox.signal.removeEventListener("abort", close);
    close();
  }
}

/** imapflow answers many a failed command with `false`. */
function made<Value>(answer: Value | false | undefined, what: string): Value {
  if (answer === false || answer === undefined) throw new Error(`it failed to ${what}`);
  return answer;
}

async function readMailbox(client: ImapFlow, options: Receiving, inbox: Inbox): Promise<void> {
  const { uidValidity, uidNext, path } = await client.mailboxOpen(options.mailbox);
  if (options.moveTo?.toLowerCase() === path.toLowerCase()) throw new PermanentError("moveTo must be another mailbox");
  const of = JSON.stringify([options.user, path, String(uidValidity)]);
  const saved = await inbox.cursor.get<Position>();
  const position = saved?.of === of ? saved : { of, done: 0, firstNew: uidNext, since: saved?.since ?? Date.now() };
  if (position !== saved) {
    if (saved?.of) inbox.log.warn("the mailbox or its UIDVALIDITY has changed, so its mail is looked through again");
    await inbox.cursor.set(position);
  }

  const { done, firstNew, since } = position;
  const search = async (query: object): Promise<number[]> => made(await client.search(query, { uid: true }), "search");
  // SINCE counts in days, of the server's zone.
  const wanted = [{ seen: false }, { since: new Date(since - DAY) }];
  const old = done + 1 < firstNew ? await search({ uid: `${done + 1}:${firstNew - 1}`, or: wanted }) : [];
  // A range that ends in * always holds the last mail.
  const fresh = (await search({ uid: `${Math.max(done + 1, firstNew || 1)}:*` })).filter(
    (uid) => uid > done && !(uid < firstNew),
  );
  const pattern = options.pattern === undefined ? undefined : compilePattern(options.pattern);

  for (const uid of [...old, ...fresh].sort((a, b) => a - b)) {
    const fields = { flags: true, internalDate: true, bodyStructure: true, headers: true };
    const mail = await client.fetchOne(String(uid), fields, { uid: true });
    if (!mail && (await search({ uid: String(uid) })).length === 0) continue;
    const { flags, internalDate = 0, bodyStructure, headers } = made(mail, `fetch the UID ${uid}`);
    const came = new Date(internalDate).getTime();
    if (uid >= firstNew || !flags?.has("\\Seen") || came > since) {
      const whole = [{ name: `${uid}.eml`, contentType: "message/rfc822" }];
      const parts = options.take === "message" ? whole : attachmentsOf(made(bodyStructure, "describe a mail"), pattern);
      if (await takeAll(client, uid, made(headers, "give a mail's headers"), parts, inbox))
        await dispose(client, uid, options);
    }
    position.done = uid;
    if (uid >= firstNew) position.since = Math.max(position.since, Math.min(came, Date.now()) - 1000);
    await inbox.cursor.set(position);
  }
}

/** Whether the mail has been backed up. One that has not stays as it is, for a person to see. */
async function takeAll(client: ImapFlow, uid: number, headers: Buffer, parts: Part[], inbox: Inbox): Promise<boolean> {
  if (parts.length === 0) inbox.log.info("a mail has no attachment to take, and stays as it is", { uid });
  let all = parts.length > 0;
  for (const part of parts) {
    await takePart(client, uid, headers, part, inbox).catch((error) => {
      if (!(error instanceof PermanentError)) throw error;
      inbox.log.error(`a part of a mail cannot be taken, so the mail stays as it is: ${error.message}`, { uid });
      all = false;
    });
  }
  return all;
}

async function dispose(client: ImapFlow, uid: number, { moveTo, delete: deleting }: Receiving): Promise<void> {
  const range = String(uid);
  made(await client.messageFlagsAdd(range, ["\\Seen"], { uid: true }), "mark a mail as read");
  if (moveTo) {
    if (await client.messageMove(range, moveTo, { uid: true })) return;
    await client.mailboxCreate(moveTo);
    made(await client.messageMove(range, moveTo, { uid: true }), `move a mail to "${moveTo}"`);
  } else if (deleting) made(await client.messageDelete(range, { uid: true }), "delete a mail");
}
