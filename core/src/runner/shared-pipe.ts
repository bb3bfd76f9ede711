import { StringDecoder } from "node:string_decoder";

const [WRITTEN, READ, TICKETS, BUSY, DELIVERED] = [0, 1, 2, 3, 4];
const HEADER_BYTES = 20;
/** A power of two, so that the 32-bit counters can wrap around. */
const CAPACITY = 256 * 1024;
const SHORT_LINE = 100;

/**
 * The memory that a job thread shares with its runner. Whatever the thread has written here survives its end and can
 * be read while it is stuck in a loop; a thread that writes faster than the runner reads has to wait.
 */
export class SharedPipe {
  readonly memory: SharedArrayBuffer;
  readonly #header: Int32Array;
  readonly #bytes: Buffer;
  readonly #decoder = new StringDecoder("utf8");
  #unfinishedLine = "";

  constructor(memory = new SharedArrayBuffer(HEADER_BYTES + CAPACITY)) {
    this.memory = memory;
    this.#header = new Int32Array(memory, 0, HEADER_BYTES / 4);
    this.#bytes = Buffer.from(memory, HEADER_BYTES);
  }

  /** In the thread. `whenFull` must make the runner read. */
  writeLine(line: string, whenFull: () => void): void {
    if (line.length < SHORT_LINE && this.#writeAscii(line)) return;
    const bytes = Buffer.from(`${line}\n`);
    for (let sent = 0; sent < bytes.length; ) {
      const written = Atomics.load(this.#header, WRITTEN);
      const read = Atomics.load(this.#header, READ);
      const at = written & (CAPACITY - 1);
      const length = Math.min(bytes.length - sent, CAPACITY - ((written - read) | 0), CAPACITY - at);
      if (length === 0) {
        whenFull();
        Atomics.wait(this.#header, READ, read);
        continue;
      }
      this.#bytes.set(length === bytes.length ? bytes : bytes.subarray(sent, sent + length), at);
      Atomics.add(this.#header, WRITTEN, length);
      sent += length;
    }
  }

  /** Most lines are a few ASCII characters, for which an encoder's call costs more than the copy. */
  #writeAscii(line: string): boolean {
    const written = Atomics.load(this.#header, WRITTEN);
    if (CAPACITY - ((written - Atomics.load(this.#header, READ)) | 0) <= line.length) return false;
    for (let index = 0; index < line.length; index++) {
      const code = line.charCodeAt(index);
      if (code > 127) return false;
      this.#bytes[(written + index) & (CAPACITY - 1)] = code;
    }
    this.#bytes[(written + line.length) & (CAPACITY - 1)] = 10;
    Atomics.add(this.#header, WRITTEN, line.length + 1);
    return true;
  }

  /** In the runner: the lines that are complete, without the last line break. */
  readLines(): string {
    const read = Atomics.load(this.#header, READ);
    const length = (Atomics.load(this.#header, WRITTEN) - read) | 0;
    if (length === 0) return "";
    const at = read & (CAPACITY - 1);
    const wrapped = Math.max(0, at + length - CAPACITY);
    const text = this.#decoder.write(
      Buffer.concat([this.#bytes.subarray(at, at + length), this.#bytes.subarray(0, wrapped)]),
    );
    Atomics.add(this.#header, READ, length);
    Atomics.notify(this.#header, READ);

    const end = text.lastIndexOf("\n");
    const lines = end < 0 ? "" : this.#unfinishedLine + text.slice(0, end);
    this.#unfinishedLine = end < 0 ? this.#unfinishedLine + text : text.slice(end + 1);
    return lines;
  }

  /** In the runner: a function to call once what has been read so far has left the process. */
  receipt(): () => void {
    const read = Atomics.load(this.#header, READ);
    return () => {
      Atomics.store(this.#header, DELIVERED, read);
      Atomics.notify(this.#header, DELIVERED);
    };
  }

  /** In the thread: blocks until all that it has written would survive the end of the runner. */
  awaitDelivery(): void {
    for (;;) {
      const delivered = Atomics.load(this.#header, DELIVERED);
      if (delivered === Atomics.load(this.#header, WRITTEN)) return;
      Atomics.wait(this.#header, DELIVERED, delivered);
    }
  }

  /** In the runner: allows `count` jobs of a batch to start. The answer names the batch to `takeTicket`. */
  issueTickets(count: number): number {
    const series = ((Atomics.load(this.#header, TICKETS) >> 16) + 1) & 0x7fff;
    Atomics.store(this.#header, TICKETS, (series << 16) | count);
    return series;
  }

  /** In the thread: whether the batch's next job may start. */
  takeTicket(series: number): boolean {
    const tickets = Atomics.load(this.#header, TICKETS);
    if (tickets >> 16 !== series || (tickets & 0xffff) === 0) return false;
    return Atomics.compareExchange(this.#header, TICKETS, tickets, tickets - 1) === tickets;
  }

  /** In the runner: how many tickets were left. Each job either starts or is counted here, never both. */
  withdrawTickets(): number {
    return Atomics.and(this.#header, TICKETS, ~0xffff) & 0xffff;
  }

  /** Pieces of work that the runner has handed over and the thread has not finished. */
  addBusy(change: number): number {
    return Atomics.add(this.#header, BUSY, change) + change;
  }
}
