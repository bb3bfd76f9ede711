import { defineExtension, definePlugin } from "@millrace/sdk";
import { setup } from "./options.ts";

export default definePlugin({
  name: "antivirus",
  description: "Scans inputs with ClamAV",
  setup,
  extensions: {
    scan: defineExtension({
      description: "Scans a profile's input, and the files in a job's input. A hit breaks the job",
      before: async (attempt) => (await import("./scan-files.ts")).scanFiles(attempt, setup.config),
      beforeParse: async ({ job }, bytes) => (await import("./scan.ts")).scanInput(bytes, job, setup.config),
    }),
  },
});
