import { defineChannel, definePlugin } from "@millrace/sdk";
import { receiving, sending } from "./options.ts";

export default definePlugin({
  name: "mail",
  description: "Mail, by IMAP and SMTP",
  channels: {
    mail: defineChannel({
      description: "Takes attachments from a mailbox by IMAP, and sends them by SMTP",
      receiver: {
        options: receiving,
        interval: "1m",
        poll: async (options, inbox) => (await import("./receive.ts")).poll(options, inbox),
      },
      sender: { options: sending, open: async (options, handle) => (await import("./send.ts")).open(options, handle) },
    }),
  },
});
