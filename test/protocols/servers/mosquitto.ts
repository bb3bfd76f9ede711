import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connectAsync } from "mqtt";
import { onTestFinished } from "vitest";
import { makeAuthority } from "../../support/certificate.ts";
import { freePort } from "../../support/postgres-server.js";
import { serverFolder, startDaemon } from "./daemon.ts";

/**
 * Mosquitto, in clear and over TLS. It saves each change. A `guarded` one lets nobody write below `closed/`; after a
 * restart, version 2.0.11 then queues nothing for a session until its client has come back.
 */
export async function startMosquitto({ guarded = false } = {}) {
  const folder = serverFolder("mosquitto");
  const [port, tlsPort] = [await freePort(), await freePort()];
  const authority = makeAuthority(folder);
  const { cert, key } = authority.issue("broker", "DNS:localhost");
  writeFileSync(join(folder, "acl"), "topic readwrite open/#\ntopic read closed/#\n");
  const settings = [
    ["log_type subscribe", "log_type error", "allow_anonymous true", guarded ? `acl_file ${folder}/acl` : ""],
    ["persistence true", `persistence_location ${folder}/`, "autosave_interval 1", "autosave_on_changes true"],
    [`listener ${tlsPort} 127.0.0.1`, `certfile ${cert}`, `keyfile ${key}`, `listener ${port} 127.0.0.1`],
  ];
  writeFileSync(join(folder, "mosquitto.conf"), `${settings.flat().join("\n")}\n`);
  const url = `mqtt://127.0.0.1:${port}`;

  async function client() {
    const connected = await connectAsync(url, { protocolVersion: 5, reconnectPeriod: 0 });
    onTestFinished(() => void connected.end(true));
    return connected.on("error", () => {});
  }

  return {
    ...(await startDaemon("mosquitto", ["-c", join(folder, "mosquitto.conf")], { folder, port })),
    secure: { url: `mqtts://localhost:${tlsPort}`, ca: readFileSync(authority.file, "utf8") },
    newTopic: () => ({ url, topic: `open/${randomUUID()}` }),
    async publish(topic, payload, options = {}) {
      const publisher = await client();
      await publisher.publishAsync(topic, payload, { qos: 1, ...options });
      // The broker saves between two turns of its loop, and this answer comes in a later one.
      await publisher.unsubscribeAsync("open/none");
      await publisher.endAsync();
    },
    /** The packets that come from now on. */
    async subscribe(topic) {
      const packets = [];
      const subscriber = (await client()).on("message", (_topic, _payload, packet) => packets.push(packet));
      await subscriber.subscribeAsync(topic, { qos: 1 });
      return packets;
    },
  };
}
