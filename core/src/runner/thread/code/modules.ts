import { Module } from "node:module";
import { dirname } from "node:path";
import { runInThisContext } from "node:vm";
import type { CompiledFile, PluginCode } from "../../messages.ts";
import type { Compiler } from "./compiler.ts";

/** The names that jiti compiles for. */
const PARAMETERS = "exports, require, module, __filename, __dirname, jitiImport, jitiESMResolve";

interface Instance {
  module: Module;
  started: boolean;
  /** A promise, unless it was compiled not to wait. */
  done?: unknown;
  awaits: Set<Instance>;
}

const waitsFor = (instance: Instance, other: Instance): boolean =>
  instance === other || [...instance.awaits].some((next) => waitsFor(next, other));

/** Runs captured code. What that imports from packages is left to jiti. */
export class Modules {
  readonly #compiler: Compiler;
  /** Plugins that were captured together share the files that they both import. */
  readonly #instances = new Map<string, Instance>();

  constructor(compiler: Compiler) {
    this.#compiler = compiler;
  }

  /** Gives the exports of its entry. */
  async run(code: PluginCode): Promise<unknown> {
    for (const file of Object.values(code.files)) await this.#compiler.prepareFor(file.code);
    return this.#import(code, code.entry);
  }

  async #import(code: PluginCode, file: string, importer?: Instance): Promise<unknown> {
    const instance = this.#instanceOf(code, file);
    // In a circle of imports, one has to go on with what the other has exported so far.
    if (importer && waitsFor(instance, importer)) return instance.module.exports;
    importer?.awaits.add(instance);
    try {
      await this.#start(code, file, instance);
    } finally {
      importer?.awaits.delete(instance);
    }
    return instance.module.exports;
  }

  #require(code: PluginCode, file: string): unknown {
    const instance = this.#instanceOf(code, file);
    this.#start(code, file, instance);
    return instance.module.exports;
  }

  #instanceOf({ round }: PluginCode, file: string): Instance {
    const key = `${round} ${file}`;
    const instance = this.#instances.get(key) ?? { module: new Module(file), started: false, awaits: new Set() };
    this.#instances.set(key, instance);
    return instance;
  }

  #start(code: PluginCode, file: string, instance: Instance): unknown {
    if (instance.started) return instance.done;
    const { code: body, async, imports } = code.files[file] as CompiledFile;
    const jiti = this.#compiler.at(file);
    const own = (id: string): string | undefined => (Object.hasOwn(imports, id) ? imports[id] : undefined);
    const require = (id: string): unknown => (own(id) ? this.#require(code, own(id) as string) : jiti(id));
    const load = (id: string): unknown => (own(id) ? this.#import(code, own(id) as string, instance) : jiti.import(id));
    const module = Object.assign(instance.module, {
      filename: file,
      path: dirname(file),
      require: Object.assign(require, jiti),
    });
    const loaded = (): void => {
      module.loaded = true;
      // For a file that is imported by a computed name, and imports this one in turn.
      Object.assign(jiti.cache, { [file]: module });
    };

    // On the same line, so that a stack has the lines of the source.
    const wrapped = `(${async ? "async " : ""}function (${PARAMETERS}) { ${body}\n})`;
    const run = runInThisContext(wrapped, { filename: file, displayErrors: false });
    instance.started = true;
    try {
      const { exports } = module;
      const ending = run.call(exports, exports, require, module, file, module.path, load, jiti.esmResolve);
      instance.done = async ? ending.then(loaded) : loaded();
    } catch (error) {
      instance.started = false;
      throw error;
    }
    return instance.done;
  }
}
