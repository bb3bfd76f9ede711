import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort } from "../../support/postgres-server.js";
import { handOver, ownerName, serverFolder, startDaemon } from "./daemon.ts";

/** OpenSSH with SFTP alone, an Ed25519 and an RSA host key, and one account that signs in by key. */
export async function startOpenSsh() {
  const folder = serverFolder("sshd");
  const port = await freePort();
  const read = (name) => readFileSync(join(folder, name), "utf8");
  for (const [name, type] of Object.entries({ ed25519: "ed25519", rsa: "rsa", user: "ed25519" })) {
    execFileSync("ssh-keygen", ["-q", "-t", type, "-b", "2048", "-N", "", "-f", join(folder, name)]);
  }
  writeFileSync(
    join(folder, "sshd.conf"),
    `ListenAddress 127.0.0.1:${port}
    HostKey ${folder}/ed25519
    HostKey ${folder}/rsa
    AuthorizedKeysFile ${folder}/user.pub
    PidFile none
    StrictModes no
    PasswordAuthentication no
    Subsystem sftp internal-sftp
    ForceCommand internal-sftp`,
  );
  return {
    ...(await startDaemon("sshd", ["-D", "-e", "-f", join(folder, "sshd.conf")], { folder, port })),
    read,
    /** The channel's options for a new, empty folder. */
    newFolder() {
      const directory = mkdtempSync(join(folder, "files-"));
      handOver(directory);
      return {
        host: "127.0.0.1",
        port,
        user: ownerName,
        privateKey: read("user"),
        hostKey: read("ed25519.pub"),
        directory,
      };
    },
  };
}
