/** The files that `millrace init` writes. They are text in a module so that the build carries them. */
export const TEMPLATE: Record<string, string> = {
  "plugins/hello.ts": `import { defineActivity, definePlugin, z } from "@millrace/sdk";

// A node loads each file of this folder when it starts. There is nothing to install or build.
export default definePlugin({
  name: "hello",
  description: "A first plugin",
  activities: {
    greet: defineActivity({
      description: "Greets someone by name",
      input: z.object({ name: z.string().min(1).describe("Whom to greet") }),
      async run({ name }, job) {
        job.log.info("greeting", { name });
        return { greeting: \`Hello, \${name}!\` };
      },
    }),
  },
});
`,

  "definitions/queues.yaml": `# Applied when a node starts, by "millrace apply", and on each save under --watch.
# A line of --- separates two definitions.
kind: queue
name: greetings
spec:
  activity: hello.greet # its jobs go to this queue
  threads: { min: 0, max: 4 }
  retry: { attempts: 3, initialDelay: 10s }
  timeout: 1m
`,

  ".gitignore": `data/
node_modules/
`,
};

export const FIRST_JOB = `millrace run hello.greet '{"name": "world"}'`;
