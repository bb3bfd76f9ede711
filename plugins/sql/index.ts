import { defineActivity, defineChannel, definePlugin } from "@millrace/sdk";
import { query, receiving, sending } from "./options.ts";

export default definePlugin({
  name: "sql",
  description: "PostgreSQL and SQLite databases",
  activities: {
    query: defineActivity({
      description: "Runs one SQL statement, and returns its rows",
      input: query,
      privileged: true,
      jobsPerThread: 4,
      run: async (input, job) => (await import("./query.ts")).run(input, job),
    }),
  },
  channels: {
    sql: defineChannel({
      description: "Reads new rows by a cursor, and writes records as rows",
      receiver: {
        options: receiving,
        interval: "30s",
        poll: async (options, inbox) => (await import("./receive.ts")).poll(options, inbox),
      },
      sender: {
        takes: "records",
        options: sending,
        open: async (options, handle) => (await import("./send.ts")).open(options, handle),
      },
    }),
  },
});
