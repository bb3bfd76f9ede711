import { createReadStream } from "node:fs";
import { open, readdir, rename, rm, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { currentSettings } from "../../../kernel/definitions/settings.ts";
import { milliseconds } from "../../../kernel/duration.ts";
import type { Kernel } from "../../../kernel/kernel.ts";
import type { LogFile } from "../../../log-file.ts";
import type { SystemService } from "../contract.ts";
import type { serviceSettings } from "../settings.ts";

const SID = "LogRotate";
/** Small enough that packing one does not keep the node from its API. */
const PIECE = 32 * 1024;
/** A zip without the 64-bit extension holds no more. */
const LARGEST_ENTRY = 2 ** 31;
const SET_ASIDE = /^(.+)\.\d{8}T\d{9}Z\.(log|zip|zip\.part)$/;

/** The archive has its name only once it is whole and on disk, so a crash loses nothing. */
async function moveIntoZip(file: string, signal: AbortSignal): Promise<string> {
  const { Zip, ZipDeflate } = await import("fflate");
  const archive = file.replace(/log$/, "zip");
  const { size } = await stat(file);
  const output = await open(`${archive}.part`, "w", 0o600);
  try {
    const packed: Uint8Array[] = [];
    const zip = new Zip((error, bytes) => {
      if (error) throw error;
      packed.push(bytes);
    });
    for (let start = 0; start < size; start += LARGEST_ENTRY) {
      const entry = new ZipDeflate(start === 0 ? basename(file) : `${basename(file)}.${start / LARGEST_ENTRY}`);
      zip.add(entry);
      const range = { start, end: start + LARGEST_ENTRY - 1, highWaterMark: PIECE, signal };
      for await (const piece of createReadStream(file, range)) {
        entry.push(piece);
        if (packed.length > 0) await output.writeFile(Buffer.concat(packed.splice(0)));
      }
      entry.push(new Uint8Array(), true);
    }
    zip.end();
    await output.writeFile(Buffer.concat(packed));
    await output.sync();
  } finally {
    await output.close();
  }
  await rename(`${archive}.part`, archive);
  await rm(file);
  return basename(archive);
}

export function logRotate(kernel: Kernel, logFile: LogFile, wake: (sid: string) => void): SystemService {
  const limits = (): { megabytes: number; keep: string } =>
    currentSettings<typeof serviceSettings>(kernel.settings).logFiles;
  kernel.events.on("poll", () => logFile.size > limits().megabytes * 2 ** 20 && wake(SID));

  /** Nodes may share the folder. Each packs its own files, and any drops the old ones of a node that is gone. */
  async function findWork(): Promise<{ toPack: string[]; toDrop: string[] }> {
    const work = { toPack: [] as string[], toDrop: [] as string[] };
    const before = Date.now() - milliseconds(limits().keep);
    const inUse = (await kernel.membership.nodes()).map(({ name }) => `${name}.log`);
    for (const name of await readdir(logFile.folder)) {
      const [, node, ending] = SET_ASIDE.exec(name) ?? [];
      const path = join(logFile.folder, name);
      const mayGo = node !== undefined || (name.endsWith(".log") && !inUse.includes(name));
      const changedAt = (await stat(path).catch(() => undefined))?.mtimeMs ?? Infinity;
      if (node === kernel.identity.name && ending === "log") work.toPack.push(path);
      else if (mayGo && changedAt < before) work.toDrop.push(path);
    }
    return work;
  }

  return {
    sid: SID,
    title: { en: "Log rotation", cs: "Rotace logů", sk: "Rotácia logov" },
    description: {
      en: "Moves each node's log file into a zip, and drops old archives.",
      cs: "Přesouvá log každého uzlu do archivu zip a maže staré archivy.",
      sk: "Presúva log každého uzla do archívu zip a maže staré archívy.",
    },
    every: "24h",
    onEachNode: true,
    async run({ signal, log }) {
      logFile.setAside();
      const { toPack, toDrop } = await findWork();
      // First, since that may be what makes room.
      for (const path of toDrop) await rm(path, { force: true });
      const archives: string[] = [];
      for (const path of toPack) archives.push(await moveIntoZip(path, signal));
      for (const archive of archives) log.info(`packed ${archive}`);
      return { archives, dropped: toDrop.length };
    },
  };
}
