import { note } from "./output/terminal.ts";
import { program } from "./program.ts";

try {
  await program.parseAsync();
} catch (error) {
  note(`error: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
