import { warm } from "../launch/warm.ts";
import { note } from "./output/terminal.ts";
import { program } from "./program.ts";

program.parseAsync().then(warm, (error) => {
  note(`error: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
});
