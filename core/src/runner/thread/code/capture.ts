/** Threads start at any time, and must all run the version that was inspected, whatever its files hold by then. */
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";
import type { Jiti } from "jiti";
import { fileStamp } from "../../../file-stamp.ts";
import type { CompiledFile, PluginCode } from "../../messages.ts";
import type { Compiler } from "./compiler.ts";

/** In compiled code. One that stands in a comment only makes a file be captured that is never run. */
const OWN_IMPORT = /\b(require|jitiImport)\(\s*["'`]([./#][^"'`\n]*)["'`]\s*[,)]/g;
const CODE = /\.([cm]?[jt]s|json)$/i;
const COMPILE_ERROR = /^exports\.__JITI_ERROR__ = (.*)/s;

const round = randomUUID();

/** Compiles a plugin's entry and all that it reaches by relative paths. `stamps` is filled even if this throws. */
export function capture(entry: string, compiler: Compiler, stamps: Record<string, string>): PluginCode {
  const files: PluginCode["files"] = {};

  function add(file: string, async: boolean): void {
    // A file that is required anywhere must not wait for its own imports.
    if (files[file] && (async || !files[file].async)) return;
    stamps[file] ??= fileStamp(file);
    const jiti = compiler.at(file);
    const compiled: CompiledFile = { ...compile(file, async, jiti, file === entry), imports: {} };
    files[file] = compiled;
    for (const [, how, specifier = ""] of file.endsWith(".json") ? [] : compiled.code.matchAll(OWN_IMPORT)) {
      const target = resolved(jiti, specifier, how === "require");
      if (!target) {
        const folder = nearestFolder(resolve(dirname(file), specifier));
        stamps[folder] ??= fileStamp(folder);
      } else if (CODE.test(target)) {
        compiled.imports[specifier] = target;
        add(target, how !== "require");
      }
    }
  }

  add(entry, true);
  return { entry, files, round };
}

function resolved(jiti: Jiti, specifier: string, required: boolean): string | undefined {
  const found = required ? jiti.resolve(specifier, { try: true } as object) : jiti.esmResolve(specifier, { try: true });
  return found?.startsWith("file:") ? fileURLToPath(found) : found;
}

/** Where a file that is missing would turn up. */
const nearestFolder = (path: string): string => (existsSync(path) ? path : nearestFolder(dirname(path)));

function compile(file: string, async: boolean, jiti: Jiti, isEntry: boolean): Omit<CompiledFile, "imports"> {
  const source = new TextDecoder().decode(readFileSync(file));
  if (file.endsWith(".json")) return { code: `module.exports = JSON.parse(${JSON.stringify(source)});`, async: false };
  const installed = file.split(sep).includes("node_modules");
  const ts = /ts$/i.test(file);
  // Compiling a large bundle takes seconds. The project's own entries are worth it, for the line of a hang or an exit.
  if (!ts && (installed || !isEntry) && isCommonJs(source)) return { code: source, async: false };

  const code = jiti.transform({ source, filename: file, ts, async });
  const failure = COMPILE_ERROR.exec(code)?.[1];
  if (!failure) return { code, async };
  const { code: kind, message, line, column } = JSON.parse(failure);
  const text = `${kind}: ${message} \n ${file}:${line}:${column}`;
  // A package may hold files that it never loads here. In the project, it is a slip that should not go into service.
  if (installed) return { code: `throw new Error(${JSON.stringify(text)});`, async: false };
  throw new Error(text);
}

function isCommonJs(source: string): boolean {
  if (/\bimport\s*\(/.test(source)) return false;
  try {
    return Boolean(new Script(`(function (exports, require, module, __filename, __dirname) { ${source}\n})`));
  } catch {
    return false;
  }
}
