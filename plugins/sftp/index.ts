import { defineChannel, definePlugin } from "@millrace/sdk";
import { receiving, sending } from "./options.ts";

export default definePlugin({
  name: "sftp",
  description: "Files on an SSH server",
  channels: {
    sftp: defineChannel({
      description: "Takes files from an SFTP server, and writes them to one",
      receiver: {
        options: receiving,
        interval: "1m",
        poll: async (options, inbox) => (await import("./receive.ts")).poll(options, inbox),
      },
      sender: { options: sending, open: async (options, handle) => (await import("./send.ts")).open(options, handle) },
    }),
  },
});
