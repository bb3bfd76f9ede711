import type { Manifest, PluginSource, Said } from "../../runner/messages.ts";
import type { LocalPlugins } from "../plugins/local-plugins.ts";
import { RunnerProcess, type RunnerSetup } from "./runner-process.ts";
import { Thread, type ThreadEnd, type ThreadListener } from "./thread.ts";

/** Far longer than at the first load, since many threads may be starting on a busy machine. */
const LOAD_SECONDS = 60;
/** After a runner or a thread has died before it could serve. */
const RESTART_AFTER = 1000;

interface Runner {
  process: RunnerProcess;
  /** It has one thread, which holds one job at a time. */
  solo: boolean;
  threads: Map<number, Member>;
  killedFor?: "asked" | "lease";
  exited: Promise<void>;
}

interface Member {
  thread: Thread;
  plugins: { source: PluginSource; manifest: Manifest }[];
  loading?: { source: PluginSource; since: number };
}

export interface PoolListener extends ThreadListener {
  /** A runner has been heard from, or is gone. */
  changed(): void;
  /** Milliseconds for which the node may still run jobs. */
  leaseLeft(): number;
}

/** The node's runners and their threads: one shared runner, and solo ones for jobs that must be kept apart. */
export class Pool {
  readonly #setup: RunnerSetup;
  readonly #plugins: LocalPlugins;
  readonly #listener: PoolListener;
  readonly #runners = new Set<Runner>();
  #lastThreadId = 0;
  #startsAfter = 0;
  #cpuOfGone = 0;

  constructor(setup: RunnerSetup, plugins: LocalPlugins, listener: PoolListener) {
    this.#setup = setup;
    this.#plugins = plugins;
    this.#listener = listener;
  }

  threads(which?: "shared" | "solo"): Thread[] {
    const threads: Thread[] = [];
    for (const runner of this.#runners) {
      if (which && runner.solo !== (which === "solo")) continue;
      for (const { thread } of runner.threads.values()) threads.push(thread);
    }
    return threads;
  }

  get cpuMs(): number {
    return [...this.#runners].reduce((sum, { process }) => sum + process.cpuMs, this.#cpuOfGone);
  }

  /** Starts threads in the shared runner, or retires those that have been free the longest, to have `size` in service. */
  resize(size: number): void {
    const inService = this.threads("shared").filter(({ state }) => state === "starting" || state === "serving");
    const free = inService.filter((thread) => thread.free).sort((a, b) => a.since - b.since);
    for (const thread of free.slice(0, Math.max(0, inService.length - size))) thread.retire();
    if (performance.now() < this.#startsAfter) return;
    for (let count = inService.length; count < size; count++) {
      this.#startThread(
        [...this.#runners].find(({ solo, killedFor }) => !solo && !killedFor) ?? this.#startRunner(false),
      );
    }
  }

  /** A thread in a runner of its own; with `unused`, one that has never had a job. It may still be starting. */
  soloThread(unused: boolean): Thread | undefined {
    const idle = this.threads("solo").filter((thread) => thread.free);
    const fitting = idle.find(({ jobsEver }) => !unused || jobsEver === 0);
    if (fitting || performance.now() < this.#startsAfter) return fitting;
    idle[0]?.retire();
    return this.#startThread(this.#startRunner(true));
  }

  /** Takes a plugin out of service that hangs while a thread loads it. */
  enforceLoadLimit(now: number): void {
    for (const { thread, loading } of [...this.#runners].flatMap(({ threads }) => [...threads.values()])) {
      if (!loading || thread.state !== "starting" || now - loading.since < LOAD_SECONDS * 1000) continue;
      this.#plugins.disable(loading.source, {
        message: `it did not finish loading in a job thread within ${LOAD_SECONDS} s`,
      });
      thread.retire();
    }
  }

  /** Tells the runners how long they may go on without further word. */
  extendLease(): void {
    for (const runner of this.#runners) this.#sendLease(runner);
  }

  /** Resolves once every runner is gone and its jobs are accounted for. */
  async killAll(reason: "asked" | "lease"): Promise<void> {
    await Promise.all([...this.#runners].map((runner) => this.#kill(runner, reason)));
  }

  #kill(runner: Runner, reason: "asked" | "lease"): Promise<void> {
    runner.killedFor ??= reason;
    for (const { thread } of runner.threads.values()) thread.state = "ending";
    runner.process.kill();
    return runner.exited;
  }

  #sendLease({ process }: Runner): void {
    const milliseconds = this.#listener.leaseLeft();
    if (Number.isFinite(milliseconds)) process.send({ type: "lease", milliseconds });
  }

  #startRunner(solo: boolean): Runner {
    let onExited = (): void => {};
    const exited = new Promise<void>((resolve) => {
      onExited = resolve;
    });
    const process = new RunnerProcess(this.#setup, {
      onSaid: (id, lines) => {
        const member = runner.threads.get(id) as Member;
        for (const said of lines) this.#hear(member, said);
        this.#listener.changed();
      },
      onMessage: (message) => {
        const member = runner.threads.get(message.thread) as Member;
        if (message.type === "taken-back") member.thread.tookBack(message.count);
        else if (message.type === "thread-stuck") void this.#kill(runner, "asked");
        else {
          this.#remove(
            runner,
            member,
            message.error ? { of: "thread", error: { message: message.error } } : { of: "asked" },
          );
          if (solo) void this.#kill(runner, "asked");
        }
        this.#listener.changed();
      },
      onExit: (how) => {
        const known = runner.killedFor ?? (this.#listener.leaseLeft() <= 0 ? "lease" : undefined);
        if (!known) this.#setup.log.warn(`a runner died: something in it ${how}`);
        this.#runners.delete(runner);
        this.#cpuOfGone += process.cpuMs;
        for (const member of runner.threads.values())
          this.#remove(runner, member, known ? { of: known } : { of: "runner", error: { message: how }, solo });
        this.#listener.changed();
        onExited();
      },
    });
    const runner: Runner = { process, solo, threads: new Map(), exited };
    this.#runners.add(runner);
    this.#sendLease(runner);
    return runner;
  }

  #startThread(runner: Runner): Thread {
    const thread = new Thread(++this.#lastThreadId, runner.process, this.#listener);
    const plugins = this.#plugins.loaded;
    runner.threads.set(thread.id, { thread, plugins });
    runner.process.send({
      type: "start-thread",
      thread: thread.id,
      sources: plugins.map(({ source }) => source),
      describe: false,
    });
    return thread;
  }

  #remove(runner: Runner, { thread }: Member, end: ThreadEnd): void {
    if (thread.state === "starting") this.#startsAfter = performance.now() + RESTART_AFTER;
    runner.threads.delete(thread.id);
    thread.gone(end);
  }

  #hear(member: Member, said: Said): void {
    const { thread, plugins } = member;
    const pluginAt = (index: number) => plugins[index] as Member["plugins"][number];
    const disable: LocalPlugins["disable"] = (source, error) => {
      this.#plugins.disable(source, error);
      thread.takeBack();
    };
    switch (said[0]) {
      case "loading":
        member.loading = { source: pluginAt(said[1]).source, since: performance.now() };
        break;
      case "loaded": {
        const { source, manifest } = pluginAt(said[1]);
        const missing = namesIn(manifest).find((name) => !namesIn(said[2]).includes(name));
        if (missing)
          disable(source, {
            message: `it has changed since the node started, and no longer offers ${missing}. Restart the node.`,
          });
        break;
      }
      case "not-loaded":
        disable(pluginAt(said[1]).source, said[2]);
        break;
      case "ready":
        thread.ready();
        break;
      default:
        if (said[0] === "exit" && said[1] && "source" in said[1])
          disable(pluginAt(said[1].source).source, { message: `it ${said[2].message}` });
        thread.hear(said);
    }
  }
}

const namesIn = ({ activities, extensions }: Manifest): string[] => [
  ...Object.keys(activities),
  ...Object.keys(extensions),
];
