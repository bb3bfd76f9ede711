import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The files at the top of a folder, as `{name: text}`. */
export const contentsOf = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ name }) => [name, readFileSync(join(folder, name), "utf8")]),
  );
