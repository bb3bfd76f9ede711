import { defineChannel, definePlugin } from "@millrace/sdk";
import { receiving, sending } from "./options.ts";

export default definePlugin({
  name: "mqtt",
  description: "Messages through an MQTT broker",
  channels: {
    mqtt: defineChannel({
      description: "Subscribes to topics, and publishes to one, with QoS 1",
      receiver: {
        options: receiving,
        listen: async (options, inbox) => (await import("./receive.ts")).listen(options, inbox),
      },
      sender: { options: sending, open: async (options, handle) => (await import("./send.ts")).open(options, handle) },
    }),
  },
});
