import { statfs } from "node:fs/promises";
import { join } from "node:path";
import { coalesce } from "../../kernel/coalesce.ts";
import { linkTo } from "../alerts/index.ts";
import type { OversightParts } from "./parts.ts";
import { bytesOf } from "./settings.ts";

const AT_LEAST_EVERY = 30_000;
/** So that a disk at the edge does not raise and resolve its alert by turns. */
const RECOVERED_AT = 1.1;

const megabytes = (bytes: number): string => `${Math.floor(bytes / 2 ** 20)} MB`;

async function watchDisk({ kernel, store, settings }: OversightParts): Promise<void> {
  const { name } = kernel.identity;
  const alert = { kind: "disk-low", key: name } as const;
  const folder = join(kernel.folder, "data");
  const { bavail, blocks, bsize } = await statfs(folder);
  const [free, size] = [bavail * bsize, blocks * bsize];
  const least = bytesOf(settings().lowDisk, size);
  const refusing = kernel.disk() !== "ok";
  if (await store.findAlertByKey(alert)) {
    if (!refusing && free >= least * RECOVERED_AT) await store.resolveAlert(alert);
  } else if (refusing || free < least) {
    const message =
      free < least ? `${folder}: ${megabytes(free)} / ${megabytes(size)}` : "the database's disk is nearly full";
    await store.raiseAlert({ ...alert, subject: name, message, link: linkTo("start") });
  }
}

/**
 * Every node watches its own disk and the cluster's health, whatever its services do. It looks at the next poll after a
 * change, so the jobs' rate does not count. `alsoLook` is for more of the same.
 */
export function startMonitor(parts: OversightParts, alsoLook: () => Promise<void>): () => Promise<void> {
  const { events, log } = parts.kernel;
  let lookedAt = -Infinity;
  const look = coalesce(log, "look for causes of alerts", async () => {
    if (performance.now() - lookedAt < AT_LEAST_EVERY) return;
    lookedAt = performance.now();
    if (await parts.store.healthHasChanged()) await parts.store.reviewHealth();
    await watchDisk(parts);
    await alsoLook();
  });
  const stale = (): void => {
    lookedAt = -Infinity;
  };
  for (const type of ["jobs", "nodes", "disk", "changed", "definition-live", "connection"] as const)
    events.on(type, stale);
  events.on("poll", look);
  return () => {
    events.off("poll", look);
    return look();
  };
}
