import type { LoadError, Manifest, Place, PluginSource, Said } from "../../runner/messages.ts";
import { RunnerProcess, type RunnerSetup } from "../runners/runner-process.ts";

const LOAD_SECONDS = 5;
const COMPILE_SECONDS = 60;

export type Loaded = { source: PluginSource; manifest: Manifest; at: Place };
export type Inspected = Loaded | { source: PluginSource; error: LoadError };

/**
 * Learns what each plugin offers by loading it in a runner that is thrown away, and replaced if a plugin ends it.
 * `stamps` gets those of the files that were read.
 */
export async function inspectPlugins(
  setup: RunnerSetup,
  given: PluginSource[],
  stamps: Record<string, string> = {},
): Promise<Inspected[]> {
  // Each is given its code as that is read.
  const sources = given.map((source) => ({ ...source }));
  const inspected: Inspected[] = [];
  while (inspected.length < sources.length)
    inspected.push(...(await inspectUntilFault(setup, sources.slice(inspected.length), stamps)));
  return inspected;
}

function inspectUntilFault(
  setup: RunnerSetup,
  sources: PluginSource[],
  stamps: Record<string, string>,
): Promise<Inspected[]> {
  const inspected: Inspected[] = [];
  let loading: { source: PluginSource; at: Place } | undefined;
  let fault: string | undefined;
  let timer: NodeJS.Timeout | undefined;

  return new Promise((resolve, reject) => {
    const runner = new RunnerProcess(setup, {
      onSaid: (_thread, lines) => {
        for (const said of lines) if (fault === undefined) hear(said);
      },
      onMessage: (message) => message.type === "thread-ended" && giveUp(`${message.error} while loading`),
      onExit(how) {
        clearTimeout(timer);
        if (loading)
          inspected.push({
            source: loading.source,
            error: { ...loading.at, message: `it ${fault ?? `${how} while loading`}` },
          });
        if (inspected.length > 0) resolve(inspected);
        else reject(new Error(`a runner could not start: it ${fault ?? how}`));
      },
    });

    function giveUp(why: string): void {
      fault ??= why;
      runner.kill();
    }

    function allow(seconds: number): void {
      clearTimeout(timer);
      timer = setTimeout(giveUp, seconds * 1000, `did not finish loading within ${seconds} s`);
    }

    function hear(said: Said): void {
      switch (said[0]) {
        case "loading": {
          const source = sources[said[1]] as PluginSource;
          // The time starts anew at the plugin's first statement: compiling it is not its own doing.
          if (!loading?.at.line) allow(LOAD_SECONDS);
          loading = { source, at: said[2] ?? { file: source.specifier, line: null } };
          break;
        }
        case "compiling":
          allow(COMPILE_SECONDS);
          break;
        case "compiled":
          // Of a file that two plugins import, the earlier stamp shows a change that came between.
          Object.assign(stamps, { ...said[2], ...stamps });
          (sources[said[1]] as PluginSource).code = said[3] ?? undefined;
          allow(LOAD_SECONDS);
          break;
        case "loaded":
        case "not-loaded": {
          const source = sources[said[1]] as PluginSource;
          inspected.push(
            said[0] === "loaded" ? { source, manifest: said[2], at: said[3] } : { source, error: said[2] },
          );
          clearTimeout(timer);
          loading = undefined;
          break;
        }
        case "exit": {
          // It may be a plugin that had loaded already; the ones after it are then tried again.
          const index = said[1] && "source" in said[1] ? said[1].source : inspected.length;
          const earlier = inspected[index];
          if (earlier) {
            loading = "at" in earlier ? earlier : undefined;
            inspected.length = loading ? index : index + 1;
          }
          giveUp(`${said[2].message} while loading`);
          break;
        }
        case "ready":
          runner.kill();
      }
    }

    runner.send({ type: "start-thread", thread: 0, sources, purpose: "describe" });
  });
}
