import type { Pace, Said } from "../../runner/messages.ts";
import type { LocalPlugins } from "../plugins/local-plugins.ts";
import type { ThreadEnd } from "./blame.ts";
import { type RunnerListener, RunnerProcess, type RunnerSetup } from "./runner-process.ts";
import { Thread, type ThreadListener } from "./thread.ts";
import { ThreadPlugins } from "./thread-plugins.ts";

/** A runner reports the end of a thread, or that it is stuck, well within this. One that does not is frozen. */
const FROZEN_AFTER = { withJobs: 3000, without: 10_000 };

export interface PoolListener extends ThreadListener {
  /** A runner has been heard from, or is gone. */
  changed(): void;
  /** Milliseconds for which the node may still run jobs. */
  leaseLeft(): number;
  pace(): Pace | null;
}

export interface RunnerParts {
  setup: RunnerSetup;
  plugins: LocalPlugins;
  listener: PoolListener;
  /** A thread has died before it could serve. */
  onFalseStart(): void;
  onGone(runner: Runner): void;
}

interface Member {
  thread: Thread;
  plugins: ThreadPlugins;
  stuck?: boolean;
}

/** One runner and its threads. However it ends, each of them learns why. */
export class Runner {
  /** It has one thread, which holds one job at a time. */
  readonly solo: boolean;
  readonly process: RunnerProcess;
  readonly #parts: RunnerParts;
  readonly #members = new Map<number, Member>();
  readonly #exited: Promise<void>;
  #lastThreadId = 0;
  #killedFor: "asked" | "lease" | undefined;

  constructor(parts: RunnerParts, solo: boolean) {
    this.#parts = parts;
    this.solo = solo;
    let exited = (): void => {};
    this.#exited = new Promise((resolve) => {
      exited = resolve;
    });
    this.process = new RunnerProcess(parts.setup, {
      onSaid: (thread, lines) => this.#hear(this.#members.get(thread) as Member, lines),
      onMessage: (message) => this.#told(message),
      onExit: (how) => {
        this.#gone(how);
        exited();
      },
    });
    this.extendLease();
    this.tellPace();
  }

  get killed(): boolean {
    return this.#killedFor !== undefined;
  }

  *threads(): Generator<Thread> {
    for (const { thread } of this.#members.values()) yield thread;
  }

  startThread(): Thread {
    const thread = new Thread(++this.#lastThreadId, this.process, this.#parts.listener);
    const plugins = new ThreadPlugins(this.#parts.plugins);
    this.#members.set(thread.id, { thread, plugins });
    this.process.send({
      type: "start-thread",
      thread: thread.id,
      sources: plugins.sources,
      purpose: this.solo ? "solo" : "shared",
    });
    return thread;
  }

  /** Tells the runner how long it may go on without further word. */
  extendLease(): void {
    const milliseconds = this.#parts.listener.leaseLeft();
    if (Number.isFinite(milliseconds)) this.process.send({ type: "lease", milliseconds });
  }

  tellPace(): void {
    this.process.send({ type: "pace", pace: this.#parts.listener.pace() });
  }

  /** Acts on a plugin that hangs while loading, and on a runner that is frozen. */
  enforce(now: number): void {
    for (const { thread, plugins } of this.#members.values()) {
      if (plugins.enforce(now)) thread.retire();
      const patience = thread.jobs.size > 0 ? FROZEN_AFTER.withJobs : FROZEN_AFTER.without;
      if (now - (thread.endAskedAt ?? now) > patience) void this.kill("asked");
    }
  }

  /** Resolves once it is gone and its jobs are accounted for. */
  kill(reason: "asked" | "lease"): Promise<void> {
    this.#killedFor ??= reason;
    for (const thread of this.threads()) thread.state = "ending";
    this.process.kill();
    return this.#exited;
  }

  #hear({ thread, plugins }: Member, lines: Said[]): void {
    for (const said of lines) {
      if (plugins.hear(said)) thread.takeBack();
      thread.hear(said);
    }
    this.#parts.listener.changed();
  }

  #told(message: Parameters<RunnerListener["onMessage"]>[0]): void {
    const member = this.#members.get(message.thread) as Member;
    switch (message.type) {
      case "taken-back":
        member.thread.tookBack(message.count);
        break;
      case "thread-stuck":
        member.stuck = true;
        void this.kill("asked");
        break;
      case "thread-ended": {
        const { error } = message;
        if (error) this.#suspectLoading([member], error);
        this.#remove(member, error ? { of: "thread", error: { message: error } } : { of: "asked" });
        if (this.solo) void this.kill("asked");
      }
    }
    this.#parts.listener.changed();
  }

  #gone(how: string): void {
    const { setup, listener, onGone } = this.#parts;
    const members = [...this.#members.values()];
    const known = this.#killedFor ?? (listener.leaseLeft() <= 0 ? "lease" : undefined);
    if (!known) {
      setup.log.warn(`a runner died: something in it ${how}`);
      if (members.every(({ thread }) => thread.state === "starting" || thread.free)) this.#suspectLoading(members, how);
    }
    onGone(this);
    const end: ThreadEnd = known ? { of: known } : { of: "runner", error: { message: how }, solo: this.solo };
    for (const member of members) this.#remove(member, member.stuck ? { of: "stuck" } : end);
    listener.changed();
  }

  #suspectLoading(members: Member[], how: string): void {
    for (const source of new Set(members.map(({ plugins }) => plugins.loading)))
      if (source) this.#parts.plugins.crashedLoading(source, how);
  }

  #remove({ thread }: Member, end: ThreadEnd): void {
    if (thread.state === "starting") this.#parts.onFalseStart();
    this.#members.delete(thread.id);
    thread.gone(end);
  }
}
