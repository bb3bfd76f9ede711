import type { UserView } from "@millrace/sdk/api";
import { type Command, Option } from "commander";
import type { Labelled } from "./output/table.ts";

export const ROLES = ["admin", "operator", "viewer", "trigger"];

const names = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

/** Adds `--role`, which is given, and `--activities` and `--contexts`. */
export function addGrants(command: Command, role: Option): Command {
  return command
    .addOption(role)
    .addOption(
      new Option(
        "--activities <names>",
        "comma-separated: what a trigger may start; also flow:<name>, profile:<name>",
      ).argParser(names),
    )
    .addOption(new Option("--contexts <names>", "comma-separated: those that it may name").argParser(names));
}

type Granted = Pick<UserView, "role" | "activities" | "contexts">;

export const GRANT_COLUMNS = {
  role: ({ role }: Granted) => role,
  activities: ({ activities }: Granted) => activities.join(",") || null,
  contexts: ({ contexts }: Granted) => contexts.join(",") || null,
};

export const grantFields = (granted: Granted): Labelled => ({
  Role: granted.role,
  Activities: GRANT_COLUMNS.activities(granted),
  Contexts: GRANT_COLUMNS.contexts(granted),
});
