import type { MessagePort } from "node:worker_threads";
import type { Answer, Question, Said, ThreadOutcome, ToThread } from "../messages.ts";
import { SharedPace } from "../shared-pace.ts";
import { SharedPipe } from "../shared-pipe.ts";
import type { Signal, ThreadTask } from "../thread-link.ts";

/** Everything that leaves a job thread. */
export class Outlet {
  readonly pipe: SharedPipe;
  readonly pace: SharedPace;
  readonly #port: MessagePort;
  readonly #asked = new Map<number, { resolve(answer: Answer): void; reject(error: Error): void }>();
  readonly #careful: boolean;
  #lastCall = 0;
  #time = 0;

  constructor({ port, memory, pace, purpose }: ThreadTask) {
    this.#careful = purpose !== "shared";
    this.#port = port;
    this.pipe = new SharedPipe(memory);
    this.pace = new SharedPace(pace);
  }

  /** The runner reads it within a few milliseconds, or at once after `ring`. */
  say(said: Said): void {
    // Loading a plugin may kill the runner, and the node must know which one it was.
    this.#write(JSON.stringify(said), this.#careful || said[0] === "loading");
  }

  /** These two write their JSON by hand: for a short job, `JSON.stringify` would be a fifth of the thread's work. */
  started(id: number): void {
    this.#sayTime();
    this.#write(`["start",${id}]`, this.#careful);
  }

  ended(id: number, outcome: ThreadOutcome): void {
    this.#sayTime();
    if (outcome.kind === "succeeded" && outcome.children.length === 0 && !outcome.effects && !outcome.waits)
      this.#write(`["done",${id},${JSON.stringify(outcome.output)}]`, this.#careful);
    else this.say(["end", id, outcome]);
  }

  #sayTime(): void {
    const now = Date.now();
    if (now !== this.#time) this.#write(`["time",${now}]`, false);
    this.#time = now;
  }

  #write(line: string, untilDelivered: boolean): void {
    this.pipe.writeLine(line, this.ring);
    if (!untilDelivered) return;
    this.ring();
    this.pipe.awaitDelivery();
  }

  signal(signal: Signal): void {
    this.#port.postMessage(signal);
  }

  readonly ring = (): void => this.signal("read");

  finishedWork(): void {
    this.pipe.addBusy(-1);
    this.ring();
  }

  ask(id: number, question: Question): Promise<Answer> {
    return this.#call((call) => ["ask", id, call, question]);
  }

  askConfig(plugin: string): Promise<Answer> {
    return this.#call((call) => ["ask-config", call, plugin]);
  }

  #call(words: (call: number) => Said): Promise<Answer> {
    const call = ++this.#lastCall;
    this.say(words(call));
    this.ring();
    return new Promise((resolve, reject) => this.#asked.set(call, { resolve, reject }));
  }

  answered({ call, value, added, secrets, error }: Extract<ToThread, { type: "answer" }>): void {
    const asked = this.#asked.get(call);
    this.#asked.delete(call);
    if (error === undefined) asked?.resolve({ value, added, secrets });
    else asked?.reject(new Error(error));
  }
}
