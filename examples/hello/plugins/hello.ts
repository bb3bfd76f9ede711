import { defineActivity, definePlugin, z } from "@millrace/sdk";

export default definePlugin({
  name: "hello",
  description: "A first plugin",
  activities: {
    greet: defineActivity({
      description: "Greets someone by name",
      input: z.object({ name: z.string().min(1).describe("Whom to greet") }),
      run: ({ name }) => ({ greeting: `Hello, ${name}!` }),
    }),
  },
});
