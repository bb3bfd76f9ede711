import { defineActivity, definePlugin } from "@millrace/sdk";
import { input } from "./options.ts";

export default definePlugin({
  name: "shell",
  description: "The programs in the project's services/ folder",
  activities: {
    run: defineActivity({
      description: "Runs a program from services/, with no shell between",
      input,
      privileged: true,
      run: async (given, job) => (await import("./run.ts")).run(given, job),
    }),
  },
});
