import { join, relative, resolve, sep } from "node:path";
import { PermanentError } from "@millrace/sdk";
import type { Reach } from "../../messages.ts";
import { realPath } from "./real-path.ts";

export interface Project {
  folder: string;
  /** The node's files and the plugins, wherever they are. */
  ownFiles: string[];
}

/** These may be links, so each is closed at the place where it leads. */
const OWN_AT_THE_TOP = [
  "plugins",
  "services",
  "etc",
  "definitions",
  "data",
  "node_modules",
  "package.json",
  ".env",
  ".git",
];
const OWN_AT_ANY_DEPTH =
  /^(?:\..*|node_modules|(?:package|package-lock|npm-shrinkwrap|tsconfig)\.json|deno\.jsonc?|pnpm-lock\.yaml|(?:yarn|deno|bun)\.lockb?)$/is;
/** A plugin may import it from anywhere in the project. */
const CODE = /\.(?:[cm]?[jt]sx?|node|wasm)$/i;
/** `millrace dump` is run in the project's folder, and what it writes has all that the database does. */
const DUMP = /\.dump(?:\.[\w.]+)?$/i;
const LONGEST_PATH = 4096;

const holds = (folder: string, path: string): boolean => join(path, sep).startsWith(join(folder, sep));
/** Some file systems ignore case, so what is closed is closed in every spelling. */
const holdsInAnyCase = (folder: string, path: string): boolean => holds(folder.toLowerCase(), path.toLowerCase());

/** `job.path`: the real path, or a PermanentError. */
export function checkPath(given: string, write: boolean, project: Project, reach: Reach): string {
  if (typeof given !== "string" || given === "" || given.length > LONGEST_PATH || given.includes("\0")) {
    throw new PermanentError(`job.path takes a string of 1 to ${LONGEST_PATH} characters, with no NUL in it`);
  }
  const root = realPath(project.folder);
  const locate = (path: string): string => realPath(resolve(root, path));
  const path = locate(given);
  const refusal = (because: string, mend: string): PermanentError =>
    new PermanentError(`job.path may not ${write ? "write" : "read"} ${JSON.stringify(given)}: ${because}. ${mend}`);
  const inContext = `the folders of the context "${reach.context}"`;

  // The nearest folder decides. Of two listings of one folder, that which allows writing does.
  const [nearest] = reach.folders
    .toSorted((a, b) => Number(b.write) - Number(a.write))
    .concat({ path: root, write: true })
    .map((rule) => ({ ...rule, path: locate(rule.path) }))
    .filter((rule) => holds(rule.path, path))
    .sort((a, b) => b.path.length - a.path.length);
  if (!nearest) throw refusal("it leads out of the project's folder", `An admin can add its folder to ${inContext}.`);
  if (write && !nearest.write) throw refusal("its folder is read-only", `An admin can add it to ${inContext}.`);

  const own = [...OWN_AT_THE_TOP, ...project.ownFiles].map(locate).filter((each) => !holds(each, nearest.path));
  const names = holds(root, path) ? relative(nearest.path, path).split(sep) : [];
  if (own.some((each) => holdsInAnyCase(each, path)) || names.some((name) => OWN_AT_ANY_DEPTH.test(name))) {
    throw refusal(
      "it is among the project's own code, definitions and data",
      `Use another place, or have an admin add this very one to ${inContext}.`,
    );
  }
  if (nearest.path === root && (CODE.test(path) || DUMP.test(path))) {
    const what = CODE.test(path) ? "the project's own code" : "a dump of the database";
    throw refusal(`it may be ${what}`, `An admin can add its subfolder to ${inContext}.`);
  }
  if (write && own.some((each) => holdsInAnyCase(path, each))) {
    throw refusal("it holds the project's own code, definitions or data", "Name a file or a folder inside it.");
  }
  return path;
}
