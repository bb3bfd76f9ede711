import * as sdk from "@millrace/sdk";
import * as json from "@millrace/sdk/json";
import type { Jiti } from "jiti";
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
