/** The one place where the parts of a node are put together. */

import { hostname } from "node:os";
import { join, resolve } from "node:path";
import type { Hono } from "hono";
import type { Logger } from "pino";
import root from "../../package.json" with { type: "json" };
import {
  adminToken,
  advertiseCertificate,
  advertiseUrl,
  checkStandsAlone,
  isFirstStart,
  locateDatabase,
  markCluster,
  openDataFolder,
} from "./data-folder.ts";
import { applyDefinitionFiles } from "./definition-files.ts";
import { type AccessOptions, createAccess } from "./features/access/index.ts";
import { createFeatures } from "./features/all.ts";
import { featureSettings } from "./features/settings.ts";
import { createTracing } from "./features/tracing/index.ts";
import { adminGate } from "./http/admin-gate.ts";
import { createApp } from "./http/app.ts";
import { type Listener, type ListenOptions, listen } from "./http/listen.ts";
import { readCredentials, type TlsFiles } from "./http/tls.ts";
import { Clock } from "./kernel/clock.ts";
import type { ApplyMode } from "./kernel/definitions/apply.ts";
import { createEventBus } from "./kernel/events.ts";
import { createKernel } from "./kernel/kernel.ts";
import { KeyFile, keyFolderOf } from "./kernel/secrets/key-file.ts";
import type { KeysInVariables } from "./kernel/secrets/outside-key.ts";
import { Secrets } from "./kernel/secrets/secrets.ts";
import { warm } from "./launch/warm.ts";
import { LogFile } from "./log-file.ts";
import { createLog } from "./node-log.ts";
import { blobFolderOf } from "./store/blobs/folder.ts";
import { takeDump } from "./store/dump/take.ts";
import { openStore } from "./store/open.ts";
import { watchProject } from "./watch-project.ts";

export interface NodeOptions extends AccessOptions, ListenOptions, TlsFiles {
  folder: string;
  database?: string;
  token?: string;
  secretKeys: KeysInVariables;
  nodeName: string;
  nodeTypes: string[];
  maxThreads: number;
  /** Megabytes, for each runner. */
  maxMemory: number;
  /** Megabytes, for one input of a profile. */
  maxInput: number;
  logLevel: string;
  /** Reload the plugins, and apply the definitions, whenever their files change. */
  watch?: boolean;
}

export interface RunningNode {
  /** Undefined if it was given no port. */
  url: string | undefined;
  app: Hono;
  token: string;
  log: Logger;
  /** Only from the first start that succeeds. */
  signInLink?: string;
  /** Reads the TLS files again. If they are wrong, the old certificate stays. */
  reloadTls(): void;
  /** Running jobs may finish until `graceOver`. */
  stop(graceOver: Promise<unknown>): Promise<void>;
}

export async function startNode(options: NodeOptions): Promise<RunningNode> {
  const folder = resolve(options.folder);
  const tls = readCredentials(options);
  const data = openDataFolder(folder);
  const logFile = new LogFile(join(data, "logs"), options.nodeName);
  const log = createLog(options.nodeName, options.logLevel, logFile);

  const events = createEventBus();
  if (!options.database) checkStandsAlone(data);
  const database = locateDatabase(data, options.database);
  const {
    store,
    shared,
    close: closeStore,
  } = await openStore(database, {
    node: options.nodeName,
    listener(notices) {
      for (const notice of notices) events.emit(notice.type, notice as never);
    },
    more: async () => (await import("./features/operations.ts")).featureOperations,
    report: (err, what) => log.error({ err }, what),
  });

  let http: Listener | undefined;
  let stopParts: RunningNode["stop"] | undefined;
  try {
    const { deno, node } = process.versions;
    const parts = { store, events, clock: new Clock(), log };
    const secrets = await Secrets.unlock(parts, {
      ...options.secretKeys,
      file: shared ? undefined : new KeyFile(database),
    });
    const ownFiles = shared ? [] : ["", "-wal", "-shm", "-journal", ".lock"].map((suffix) => database + suffix);
    if (!shared) ownFiles.push(keyFolderOf(database), blobFolderOf(database));
    if (options.tlsKey) ownFiles.push(resolve(options.tlsKey));
    const kernel = await createKernel(
      { ...parts, secrets },
      {
        name: options.nodeName,
        types: options.nodeTypes,
        maxThreads: options.maxThreads,
        host: hostname(),
        pid: process.pid,
        shared,
        version: root.version,
        runtime: deno ? `deno ${deno}` : `node ${node}`,
      },
      {
        log,
        settings: { folder, cacheFolder: join(data, "cache", root.version), maxMemoryMb: options.maxMemory, ownFiles },
      },
      featureSettings,
    );
    const tracing = await createTracing(kernel);
    const token = options.token ?? adminToken(data);
    const { gate, routes } = await createAccess(kernel, adminGate(token, log), { ...options, adminToken: token });
    const site = (): string => options.publicUrl || http?.url || "";
    const blobFolder = shared ? undefined : blobFolderOf(database);
    const features = await createFeatures(kernel, { gate, logFile, site, blobFolder, maxInput: options.maxInput });
    const apply = (mode: ApplyMode): Promise<void> =>
      applyDefinitionFiles(kernel, gate, join(folder, "definitions"), mode);
    await apply("start");

    const closing = new AbortController();
    const allRoutes = [...routes, ...features.flatMap((feature) => feature.routes)];
    const app = createApp(kernel, gate, allRoutes, closing.signal, (stop) => {
      for (const feature of features) feature.dumping?.(stop);
      return takeDump(database, stop);
    });
    if (options.port !== undefined) http = await listen(options, app, log, tls);
    await kernel.start();
    stopParts = async (graceOver) => {
      await Promise.all([...features.map((feature) => feature.stop?.(graceOver)), kernel.stop(graceOver)]);
    };
    for (const feature of features) await feature.start?.();
    markCluster(data, shared);
    if (tls) advertiseCertificate(data, tls.certificate.fingerprint256);
    const url = http?.url ?? options.publicUrl;
    const withdrawUrl = url ? advertiseUrl(data, url, shared) : undefined;
    const stopWatching = options.watch ? await watchProject(kernel, folder, apply) : undefined;
    log.info({ url, version: root.version }, "the node is ready");
    warm();

    return {
      url: http?.url,
      app,
      token,
      log,
      signInLink:
        options.token === undefined && !options.embedded && isFirstStart(data)
          ? `${site()}/#token=${token}`
          : undefined,
      reloadTls() {
        try {
          const renewed = readCredentials(options);
          if (!renewed) return;
          advertiseCertificate(data, renewed.certificate.fingerprint256);
          http?.renew(renewed);
          log.info({ validTo: renewed.certificate.validTo }, "the TLS certificate was read again");
        } catch (error) {
          log.error(`the TLS certificate stays as it was: ${(error as Error).message}`);
        }
      },
      async stop(graceOver) {
        await Promise.all([stopParts?.(graceOver), stopWatching?.()]);
        closing.abort();
        withdrawUrl?.();
        await http?.close();
        await closeStore();
        await tracing?.flush();
        logFile.close();
      },
    };
  } catch (error) {
    await stopParts?.(Promise.resolve()).catch((err) => log.error({ err }, "could not stop what had started"));
    await http?.close();
    await closeStore();
    logFile.close();
    throw error;
  }
}
