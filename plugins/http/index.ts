import { defineActivity, defineChannel, definePlugin } from "@millrace/sdk";
import { request, sending } from "./options.ts";

export default definePlugin({
  name: "http",
  description: "Requests to other servers",
  activities: {
    request: defineActivity({
      description: "Makes an HTTP request, and returns the answer",
      input: request,
      jobsPerThread: 50,
      run: async (input, job) => (await import("./request.ts")).run(input, job),
    }),
  },
  channels: {
    http: defineChannel({
      description: "Delivers in the body of a request",
      sender: { options: sending, open: async (options, handle) => (await import("./send.ts")).open(options, handle) },
    }),
  },
});
