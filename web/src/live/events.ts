import type { ServerEvents } from "@millrace/sdk/api";
import { EventSourceParserStream } from "eventsource-parser/stream";
import type { Api } from "../api/client.ts";

export type ServerEvent = {
  [Name in keyof ServerEvents]: { name: Name; data: ServerEvents[Name] };
}[keyof ServerEvents];

const FIRST_DELAY = 500;
const LONGEST_DELAY = 5000;

/** Follows the node's event stream, and connects again whenever it is lost. Returns the function that stops it. */
export function followEvents(api: Api, onEvent: (event: ServerEvent) => void, onLost: () => void): () => void {
  const stopping = new AbortController();
  let delay = FIRST_DELAY;
  let timer: number | undefined;

  async function read(): Promise<void> {
    const { body } = await api.open("/events", stopping.signal);
    const reader = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
    for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
      delay = FIRST_DELAY;
      onEvent({ name: next.value.event, data: JSON.parse(next.value.data) } as ServerEvent);
    }
  }

  function reconnect(): void {
    if (stopping.signal.aborted) return;
    onLost();
    timer = setTimeout(connect, delay);
    delay = Math.min(delay * 2, LONGEST_DELAY);
  }

  function connect(): void {
    read().then(reconnect, reconnect);
  }

  connect();
  return () => {
    stopping.abort();
    clearTimeout(timer);
  };
}
