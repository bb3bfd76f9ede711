import { defineChannel, definePlugin } from "@millrace/sdk";
import { receiving, sending } from "./options.ts";

export default definePlugin({
  name: "folder",
  description: "Files in a folder of the node",
  channels: {
    folder: defineChannel({
      description: "Takes files from a folder, and writes them to one",
      receiver: {
        options: receiving,
        interval: "2s",
        poll: async (options, inbox) => (await import("./receive.ts")).poll(options, inbox),
      },
      sender: { options: sending, open: async (options, handle) => (await import("./send.ts")).open(options, handle) },
    }),
  },
});
