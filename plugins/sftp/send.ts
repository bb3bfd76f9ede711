import { posix } from "node:path";
import { type ChannelHandle, type Delivery, type Destination, PermanentError } from "@millrace/sdk";
import { fileNameOf, hashOf, suffixed, temporaryName } from "@millrace/sdk/folder";
import { download, makeFolder, remove, rename, stampOf, unlessUnsupported, upload } from "./files.ts";
import type { Sending } from "./options.ts";
import { PERMISSION_DENIED, Refused, Session } from "./session.ts";

export async function open(options: Sending, handle: ChannelHandle): Promise<Destination> {
  const session = await Session.open(options, handle);
  return {
    async send(delivery) {
      try {
        const file = await deliver(session, options, delivery);
        if (options.semaphore) await flag(session, file + options.semaphore);
        return { file };
      } catch (error) {
        throw error instanceof Refused && error.status === PERMISSION_DENIED
          ? new PermanentError(error.message)
          : error;
      }
    },
    close: () => session.close(),
  };
}

async function deliver(
  session: Session,
  { directory, name, ifDifferent }: Sending,
  delivery: Delivery,
): Promise<string> {
  let path = posix.join(directory, fileNameOf(name, delivery.placeholders));
  const folder = posix.dirname(path);
  let there = await compare(session, path, delivery);
  if (there === "different" && ifDifferent === "suffix") {
    path = posix.join(folder, suffixed(posix.basename(path), await hashOf(delivery.bytes())));
    there = await compare(session, path, delivery);
  }
  if (there === "same") return path;
  if (there === "different" && ifDifferent !== "replace") throw inTheWay(session, path);

  await makeFolder(session, folder);
  const temporary = posix.join(folder, temporaryName(delivery.key));
  try {
    await upload(session, temporary, delivery.bytes());
    await (there === "different" ? replace : rename)(session, temporary, path);
    return path;
  } catch (error) {
    // If the connection is lost, the retry writes over it.
    await remove(session, temporary).catch(() => {});
    throw error;
  }
}

async function flag(session: Session, path: string): Promise<void> {
  if ((await session.find(path))?.size) throw inTheWay(session, path);
  await upload(session, path, []);
}

const inTheWay = (session: Session, path: string): PermanentError =>
  new PermanentError(`${JSON.stringify(path)} exists on ${session.name} with other content. Move it away, and retry.`);

async function compare(session: Session, path: string, delivery: Delivery): Promise<"none" | "same" | "different"> {
  const stats = await session.find(path);
  if (!stats) return "none";
  if (!stats.isFile() || stats.size !== delivery.size) return "different";
  const theirs = await hashOf(download(session, path, stampOf(stats)));
  return theirs === (await hashOf(delivery.bytes())) ? "same" : "different";
}

async function replace(session: Session, from: string, to: string): Promise<void> {
  const atOnce = session.ask(`replace ${JSON.stringify(to)}`, (sftp, done) => sftp.ext_openssh_rename(from, to, done));
  if ((await atOnce.catch(unlessUnsupported)) !== "unsupported") return;
  await remove(session, to);
  await rename(session, from, to);
}
