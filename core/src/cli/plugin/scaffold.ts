import root from "../../../../package.json" with { type: "json" };
import { SDK } from "./npm.ts";

const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** The files of a new plugin's package. `sdk` is where npm finds the SDK. */
export function scaffold(name: string, sdk: string): Record<string, string> {
  const packageName = `millrace-plugin-${name}`;
  return {
    "package.json": asJson({
      name: packageName,
      version: "0.1.0",
      description: `The Millrace plugin ${name}`,
      keywords: ["millrace-plugin"],
      type: "module",
      exports: { ".": { millrace: "./src/index.ts", types: "./dist/index.d.ts", default: "./dist/index.js" } },
      files: ["src", "dist", "!**/*.test.*"],
      engines: root.engines,
      scripts: {
        // tsc leaves what it once made of a file that has gone, which would still be run as a test, or packed.
        build: `node -e "fs.rmSync('dist', { recursive: true, force: true })" && tsc`,
        test: "npm run build && cd dist && node --enable-source-maps --test",
        prepack: "npm run build",
      },
      peerDependencies: { [SDK.name]: `^${SDK.version}` },
      peerDependenciesMeta: { [SDK.name]: { optional: true } },
      devDependencies: {
        [SDK.name]: sdk,
        "@types/node": root.devDependencies["@types/node"],
        typescript: root.devDependencies.typescript,
      },
    }),

    "tsconfig.json": asJson({
      compilerOptions: {
        target: "es2023",
        lib: ["es2023"],
        module: "nodenext",
        types: ["node"],
        strict: true,
        skipLibCheck: true,
        rewriteRelativeImportExtensions: true,
        declaration: true,
        sourceMap: true,
        rootDir: "src",
        outDir: "dist",
      },
      include: ["src"],
    }),

    ".gitignore": "node_modules/\ndist/\n/*.tgz\n",

    "src/index.ts": `import { defineActivity, definePlugin, z } from "@millrace/sdk";

const greet = defineActivity({
  description: "Greets someone, and gives them a ticket",
  input: z.object({ name: z.string().min(1).describe("Whom to greet") }),
  async run({ name }, job) {
    // A step's result is saved, so a retry does not draw a second ticket.
    const ticket = await job.step("ticket", (): string => crypto.randomUUID());
    job.log.info("greeted", { name });
    return { greeting: \`Hello, \${name}\`, ticket };
  },
});

export default definePlugin({
  name: "${name}",
  description: "Greets people",
  activities: { greet },
});
`,

    "src/index.test.ts": `import assert from "node:assert/strict";
import { test } from "node:test";
import { TestNode } from "@millrace/sdk/testing";
import plugin from "./index.ts";

test("it greets by name", async () => {
  const job = await new TestNode(plugin).run("${name}.greet", { name: "Ada" });
  assert.equal(job.state, "succeeded");
  assert.equal(job.output?.greeting, "Hello, Ada");
});

test("an empty name breaks the job", async () => {
  const job = await new TestNode(plugin).run("${name}.greet", { name: "" });
  assert.equal(job.state, "broken");
});

test("after a crash, the job keeps its ticket", async () => {
  const job = await new TestNode(plugin).run("${name}.greet", { name: "Ada" }, { inject: { retry: "end" } });
  assert.equal(job.attempts, 2);
  assert.equal(job.output?.ticket, job.steps.ticket);
});
`,

    "README.md": `# ${packageName}

A Millrace plugin. In a project's folder, with the path of its tarball or of this folder:

    millrace plugin add path/to/${packageName}-0.1.0.tgz
    millrace plugins reload
    millrace run ${name}.greet '{"name": "Ada"}'

| activity | input | output |
| --- | --- | --- |
| \`${name}.greet\` | \`{name}\` | \`{greeting, ticket}\` |

## Working on it

| command | does |
| --- | --- |
| \`npm install\` | installs TypeScript, and the SDK from \`vendor/\`, which belongs in version control |
| \`npm test\` | builds it, and runs the tests |
| \`millrace plugin check\` | loads it as a node would, and reports faults and missing descriptions |
| \`npm pack\` | makes the tarball |

A node runs \`src/index.ts\`. So in a project that has added this folder, \`millrace start --watch\` serves each edit with no
build.
`,
  };
}
