import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import * as sdk from "@millrace/sdk";
import * as json from "@millrace/sdk/json";
import type { Jiti, JitiOptions } from "jiti";
import { type Ran, runCompiled } from "../../../launch/compiled-code.ts";
import { markLines } from "./line-marks.ts";

const LATE_ENTRIES: Record<string, () => Promise<object>> = {
  "@millrace/sdk/api": () => import("@millrace/sdk/api"),
  "@millrace/sdk/client": () => import("@millrace/sdk/client"),
  "@millrace/sdk/duration": () => import("@millrace/sdk/duration"),
  "@millrace/sdk/folder": () => import("@millrace/sdk/folder"),
  "@millrace/sdk/program": () => import("@millrace/sdk/program"),
  "@millrace/sdk/webhooks": () => import("@millrace/sdk/webhooks"),
};

export interface Compiler {
  /** Resolves, compiles and imports as that file would. */
  at(file: string): Jiti;
  /** Loads the parts of the SDK that the code names, since `require` could not wait for them. */
  prepareFor(code: string): Promise<void>;
}

let babel: Ran | undefined;

/** jiti's own Babel, which it would compile anew in each thread. */
const transform: NonNullable<JitiOptions["transform"]> = (options) => {
  const jiti = dirname(createRequire(import.meta.url).resolve("jiti/package.json"));
  babel ??= runCompiled(join(jiti, "dist/babel.cjs"), "babel");
  const result = (babel.exports as typeof transform)(options);
  if (options.ts && !result.error) babel.keep();
  return result;
};

/** Plugins get the node's own copy of the SDK, so that a project needs no node_modules. */
export async function createCompiler(cacheFolder: string | false): Promise<Compiler> {
  const { createJiti } = await import("jiti");
  const virtualModules = { "@millrace/sdk": sdk, "@millrace/sdk/json": json };
  for (const [name, get] of Object.entries(LATE_ENTRIES))
    Object.defineProperty(virtualModules, name, { get, configurable: true });
  const options = {
    virtualModules,
    // The default is a folder under /tmp, where another user could plant code.
    fsCache: cacheFolder,
    tryNative: false,
    transform,
    transformOptions: { babel: { plugins: [markLines] } },
  };
  return {
    at: (file) => createJiti(file, options),
    async prepareFor(code) {
      for (const [name, load] of Object.entries(LATE_ENTRIES))
        if (code.includes(name)) Object.defineProperty(virtualModules, name, { value: await load() });
    },
  };
}
