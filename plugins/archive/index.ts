import { defineActivity, defineExtension, definePlugin } from "@millrace/sdk";
import { gzipping, setup, unpacking, zipping } from "./options.ts";

export default definePlugin({
  name: "archive",
  description: "zip and gzip",
  setup,
  activities: {
    unpack: defineActivity({
      description: "Unpacks zip and gzip files into a folder",
      input: unpacking,
      run: async (input, job) => (await import("./activities.ts")).unpack(input, job, setup.config),
    }),
    zip: defineActivity({
      description: "Packs files into one zip",
      input: zipping,
      run: async (input, job) => (await import("./activities.ts")).zip(input, job),
    }),
    gzip: defineActivity({
      description: "Packs each file with gzip",
      input: gzipping,
      run: async (input, job) => (await import("./activities.ts")).gzip(input, job),
    }),
  },
  extensions: {
    unpack: defineExtension({
      description: "Unpacks a profile's input if it is zip or gzip",
      beforeParse: async ({ source }, bytes) => (await import("./hooks.ts")).unpack(source, bytes, setup.config),
    }),
    zip: defineExtension({
      description: "Packs a profile's output into a zip",
      afterFormat: async (conversion, output) => (await import("./hooks.ts")).zip(conversion, output),
    }),
    gzip: defineExtension({
      description: "Packs a profile's output with gzip",
      afterFormat: async (_conversion, output) => (await import("./hooks.ts")).gzip(output),
    }),
  },
});
