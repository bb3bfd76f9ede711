import { randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort } from "../../support/postgres-server.js";
import { handOver, serverFolder, startDaemon } from "./daemon.ts";

/** clamd, whose one signature is of `virus`, a random text. It takes streams of 2 MB, and scans files of 1 MB. */
export async function startClamd() {
  const folder = serverFolder("clamd");
  const port = await freePort();
  const socket = join(folder, "clamd.sock");
  const virus = `harmless-${randomBytes(16).toString("hex")}`;
  mkdirSync(join(folder, "signatures"));
  const sign = (text) =>
    writeFileSync(join(folder, "signatures/test.ndb"), `Test.Made:0:*:${Buffer.from(text).toString("hex")}\n`);
  sign(virus);
  const settings = [
    ["Foreground yes", `DatabaseDirectory ${folder}/signatures`, `TemporaryDirectory ${folder}`],
    [`LocalSocket ${socket}`, `TCPSocket ${port}`, "TCPAddr 127.0.0.1"],
    ["StreamMaxLength 2M", "MaxFileSize 1M", "AlertExceedsMax yes"],
  ];
  writeFileSync(join(folder, "clamd.conf"), `${settings.flat().join("\n")}\n`);
  const daemon = await startDaemon("clamd", ["-c", join(folder, "clamd.conf")], { folder, port });

  return {
    ...daemon,
    socket,
    virus,
    /** Starts it again with a signature of another text. */
    async knowOnly(text) {
      await daemon.kill();
      sign(text);
      handOver(folder);
      await daemon.start();
    },
  };
}
