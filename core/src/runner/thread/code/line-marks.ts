/** A plugin that hangs or exits while loading leaves no stack, so its compiled code says which statement it is at. */
import type { Place } from "../../messages.ts";

const HOOK = "__millraceAtLine";
const hooks = globalThis as { [HOOK]?: (file: string, line: number) => void };

export function watchLines(listener: (place: Place) => void): () => void {
  hooks[HOOK] = (file, line) => listener({ file, line });
  return () => delete hooks[HOOK];
}

interface Statement {
  loc?: { start: { line: number } } | null;
}

interface Babel {
  template: { statement: { ast(code: string): Statement } };
}

/** A Babel plugin that puts a call of the hook before each top-level statement. jiti gives Babel no file name. */
export function markLines({ template }: Babel): object {
  return {
    post({ path }: { path: { node: { body: Statement[] } } }): void {
      path.node.body = path.node.body.flatMap((statement) => {
        if (!statement.loc) return [statement];
        const mark = template.statement.ast(`globalThis.${HOOK}?.(__filename, ${statement.loc.start.line});`);
        return [Object.assign(mark, { loc: statement.loc }), statement];
      });
    },
  };
}
