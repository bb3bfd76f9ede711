import { bundled } from "@millrace/plugins";
import { fileStamp } from "../../../file-stamp.ts";
import type { Place, PluginCode, PluginSource, RunnerSettings } from "../../messages.ts";
import type { Outlet } from "../outlet.ts";
import { type Compiler, createCompiler } from "./compiler.ts";
import { findEntry, sdkFault } from "./entry.ts";
import { lineOf } from "./locate.ts";
import { Modules } from "./modules.ts";

/** A fault that has its place in another file than the code's. */
export class Misfit extends Error {
  readonly at: Place;

  constructor(message: string, at: Place) {
    super(message);
    this.at = at;
  }
}

/** Imports the plugins of one thread. A source that brings no code is read from its files, and the node is sent that. */
export class Importer {
  readonly #settings: RunnerSettings;
  readonly #outlet: Outlet;
  #tools: { compiler: Compiler; modules: Modules } | undefined;

  constructor(settings: RunnerSettings, outlet: Outlet) {
    this.#settings = settings;
    this.#outlet = outlet;
  }

  /** Gives its default export. */
  async import(source: PluginSource, index: number): Promise<{ file: string; exported: unknown }> {
    if (source.kind === "bundled")
      return { file: source.specifier, exported: (await bundled[source.specifier]?.())?.default };
    return this.#importWith(this.#settings.cacheFolder, source, index).catch((error: NodeJS.ErrnoException) => {
      // jiti fails when it cannot write to its cache.
      if (error?.code !== "ENOSPC" && error?.code !== "EDQUOT") throw error;
      this.#tools = undefined;
      return this.#importWith(false, source, index);
    });
  }

  async #importWith(cache: string | false, source: PluginSource, index: number): ReturnType<Importer["import"]> {
    const compiler = this.#tools?.compiler ?? (await createCompiler(cache));
    this.#tools ??= { compiler, modules: new Modules(compiler) };
    const code = source.code ?? (await this.#capture(source, index, compiler));
    const module = Object(await this.#tools.modules.run(code));
    return { file: code.entry, exported: module.default ?? ("name" in module ? module : undefined) };
  }

  async #capture(source: PluginSource, index: number, compiler: Compiler): Promise<PluginCode> {
    const stamps = source.kind === "path" ? { [source.specifier]: fileStamp(source.specifier) } : {};
    let code: PluginCode | undefined;
    this.#outlet.say(["compiling", index]);
    try {
      const { file, packageFile } = findEntry(source, this.#settings.folder, compiler);
      if (packageFile) {
        stamps[packageFile] = fileStamp(packageFile);
        const fault = await sdkFault(packageFile);
        if (fault)
          throw new Misfit(fault, { file: packageFile, line: lineOf(packageFile, '"peerDep', '"@millrace/sdk"') });
      }
      code = (await import("./capture.ts")).capture(file, compiler, stamps);
      // A plugin's own folder may hold what its jobs write.
      if (source.specifier !== file) delete stamps[source.specifier];
      return code;
    } finally {
      this.#outlet.say(["compiled", index, stamps, code ?? null]);
    }
  }
}
