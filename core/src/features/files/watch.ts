import { resolve } from "node:path";
import { compilePattern, type Watch as Folder } from "@millrace/sdk/folder";
import { milliseconds } from "../../kernel/duration.ts";
import { asLiteral } from "../../kernel/literal-pattern.ts";
import { Refusal } from "../../kernel/refusal.ts";
import { fill, type Variables } from "./fill.ts";
import { type FilesSpec, isDated } from "./spec.ts";

export type WatchPath = Folder & { count?: number; isDated: boolean };

/** A `files` section for one cycle, with nothing left to fill in. */
export interface Watch {
  paths: WatchPath[];
  /** The named groups whose values tell sets apart. */
  keys: string[];
  /** All named groups. */
  groupNames: string[];
  disposal?: { copyTo?: string; delete: boolean };
}

export interface Surroundings {
  variables: Variables;
  cycleDate: string;
  /** Where relative paths start. */
  folder: string;
}

function at<Result>(field: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw Refusal.invalid({ field: `files.${field}`, message: (error as Error).message });
  }
}

/** Throws a Refusal that names the field. */
export function watchOf(spec: FilesSpec, { variables, cycleDate, folder }: Surroundings): Watch {
  const filled = (field: string, text: string | undefined, quoted?: typeof asLiteral): string | undefined =>
    text && at(field, () => fill(text, variables, cycleDate, quoted));
  const paths = spec.paths.map((path, index) => ({
    ...path,
    directory: resolve(folder, filled(`paths.${index}.directory`, path.directory) as string),
    name: filled(`paths.${index}.name`, path.name),
    pattern: filled(`paths.${index}.pattern`, path.pattern, asLiteral),
    count: path.name === undefined ? path.count : 1,
    isDated: isDated(path),
    settle: milliseconds(spec.settle),
    allowEmpty: path.allowEmpty ?? spec.allowEmpty,
  }));

  const named = paths.map(({ pattern }, index) =>
    at(`paths.${index}.pattern`, () => {
      const names = pattern ? compilePattern(pattern).groupNames : [];
      if (names.includes("files"))
        throw new Error('must not name a group "files": the input has the files under that name');
      return names;
    }),
  );
  const groupNames = [...new Set(named.flat())];
  const keys = spec.group ? groupNames.filter((name) => named.every((names) => names.includes(name))) : [];
  if (spec.group && keys.length === 0) {
    const message =
      "needs a named group, such as (?<day>\\d{8}), that the pattern of every path has. Add one, or leave it out.";
    throw Refusal.invalid({ field: "files.group", message });
  }

  const given = filled("after.copyTo", spec.after?.copyTo);
  const copyTo = given && resolve(folder, given);
  if (paths.some(({ directory }) => directory === copyTo))
    throw Refusal.invalid({ field: "files.after.copyTo", message: "is a folder that the rule watches. Name another." });
  const disposal = copyTo || spec.after?.delete ? { copyTo, delete: spec.after?.delete === true } : undefined;
  return { paths, keys, groupNames, disposal };
}
