import { type ChildProcess, fork } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { Logger } from "pino";
import type { FromRunner, RunnerSettings, Said, ToRunner } from "../../runner/messages.ts";
import { RunnerOutput } from "../secrets/runner-output.ts";

export interface RunnerSetup {
  settings: RunnerSettings;
  log: Logger;
}

export interface RunnerListener {
  onSaid(thread: number, lines: Said[]): void;
  onMessage(message: Exclude<FromRunner, { type: "said" | "usage" | "ending" }>): void;
  /** The process is gone. `how` completes a sentence about the job that caused it. */
  onExit(how: string): void;
}

/** The CPU time that had been used `at` an instant. */
export interface Usage {
  cpuMs: number;
  at: number;
}

/** How long the last messages and output of a dead runner may take to arrive. */
const LAST_WORDS = 100;

/** The node's end of one runner. */
export class RunnerProcess {
  usage: Usage = { cpuMs: 0, at: 0 };
  readonly output = new RunnerOutput();
  readonly #child: ChildProcess;
  #gone = false;

  constructor({ settings, log }: RunnerSetup, listener: RunnerListener) {
    // The node's own settings hold its token, the database's password and the key for secrets.
    const env = Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !/^MILLRACE_(TOKEN|DATABASE|SECRET_KEY.*)$/.test(name)),
    );
    const child = fork(
      fileURLToPath(new URL("./runner.cjs", import.meta.url)),
      [JSON.stringify(settings), String(process.pid)],
      {
        cwd: settings.folder,
        env,
        execArgv: [],
        // A process group of its own: Ctrl-C reaches only the node, and a kill reaches whatever the jobs started.
        detached: true,
        stdio: ["ignore", "pipe", "pipe", "ipc"],
      },
    );
    this.#child = child;

    let lastOutput = "";
    let because: string | undefined;
    for (const stream of [child.stdout, child.stderr]) {
      if (!stream) continue;
      this.output.follow(stream.setEncoding("utf8"), (text) => {
        lastOutput = (lastOutput + text).slice(-8000);
        log.warn({ runner: child.pid, text: text.slice(0, 8000) }, "a runner printed");
      });
    }

    child.on("message", (message: FromRunner) => {
      if (this.#gone) return;
      // A JSON text holds no line break of its own.
      if (message.type === "said")
        listener.onSaid(message.thread, JSON.parse(`[${message.lines.replaceAll("\n", ",")}]`));
      else if (message.type === "usage") this.usage = message;
      else if (message.type === "ending") because = message.because;
      else if (message.type === "thread-ended") {
        this.output.threadEnded(message.thread);
        listener.onMessage({ ...message, error: message.error && this.output.redact(message.error) });
      } else listener.onMessage(message);
    });

    const exited = (how: string): void => {
      if (this.#gone) return;
      this.#gone = true;
      const outOfMemory = /out of memory|allocation failed|invalid (table|array|size)/i.test(lastOutput);
      listener.onExit(because ?? (outOfMemory ? `ran out of memory, which ${how}` : how));
    };
    const describe = (code: number | null, signal: string | null): string =>
      signal ? `killed its runner process (${signal})` : `ended its runner process with exit code ${code}`;
    child.on("close", (code, signal) => exited(describe(code, signal)));
    child.on("exit", (code, signal) => {
      this.kill();
      // `close` waits for every program that inherited the runner's output.
      setTimeout(exited, LAST_WORDS, describe(code, signal));
    });
    child.on("error", (err) => {
      if (child.pid === undefined) exited(`could not be started: ${err.message}`);
      else log.debug({ err }, "a message did not reach a runner");
    });
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  send(message: ToRunner): void {
    if (this.#child.connected) this.#child.send(message);
  }

  kill(): void {
    const { pid } = this.#child;
    if (pid === undefined || this.#gone) return;
    try {
      process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL");
    } catch (error) {
      if (!["ESRCH", "EPERM"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    }
  }
}
