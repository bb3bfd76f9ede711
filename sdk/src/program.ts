/** The programs in a project's `services/` folder, which are the only ones that a definition or an input may name. */
import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { isAbsolute, join, sep } from "node:path";
import { PermanentError } from "./verdicts.ts";

/** The real path of a program below `servicesFolder`, or a PermanentError that says why there is none. */
export function findProgram(servicesFolder: string, name: string): string {
  const refusal = (because: string): PermanentError =>
    new PermanentError(`the program ${JSON.stringify(name)} ${because}`);
  if (isAbsolute(name) || name.includes("\0") || name.split(/[/\\]/).includes("..")) {
    throw refusal("must be named from the project's services/ folder, and lie inside it");
  }
  let path: string;
  try {
    path = realpathSync(join(servicesFolder, name));
  } catch {
    throw refusal("is not in the project's services/ folder. Its arguments go in args.");
  }
  if (!join(path, sep).startsWith(join(realpathSync(servicesFolder), sep))) {
    throw refusal("is a link that leads out of services/. Put a script there that starts it.");
  }
  if (!statSync(path).isFile()) throw refusal("is not a file");
  try {
    accessSync(path, constants.X_OK);
  } catch {
    throw refusal("is not executable. Run chmod +x on it.");
  }
  return path;
}

/** The environment for such a program: the node's, less Millrace's own settings and what belongs to its child processes. */
export const programEnvironment = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(?:MILLRACE_|NODE_CHANNEL_)/.test(name)));
