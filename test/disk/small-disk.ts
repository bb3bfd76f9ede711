import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { statfsSync } from "node:fs";
import { expect, onTestFinished } from "vitest";

/**
 * Mounts a tmpfs on a folder, in a user and mount namespace that ends with the test. Programs that are started
 * `through` it see the disk at that folder, and others at `outside`.
 */
export async function mountSmallDisk(folder, megabytes, account = {}) {
  const script = `mount -t tmpfs -o size=${megabytes}m,mode=700 small "$0" && echo && exec cat`;
  const holder = spawn("unshare", ["-Urm", "sh", "-c", script, folder], {
    ...account,
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void holder.kill());
  await Promise.race([once(holder.stdout, "data"), once(holder, "exit")]);
  if (holder.exitCode !== null) throw new Error("`unshare -Urm` could not mount a tmpfs");

  const outside = `/proc/${holder.pid}/root${folder}`;
  const filler = `${outside}/filler`;
  return {
    outside,
    through: ["nsenter", "-t", String(holder.pid), "-U", "-m", "--preserve-credentials"],
    /** Takes every last byte, as another program might. */
    fill() {
      const { stderr } = spawnSync("dd", ["if=/dev/zero", `of=${filler}`, "bs=64k"], account);
      expect(statfsSync(outside).bavail, String(stderr)).toBe(0);
    },
    unfill: () => spawnSync("rm", [filler], account),
  };
}
