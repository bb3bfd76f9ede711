/** Millrace's own `/users`. */
import { setTimeout } from "node:timers/promises";
import { isLoopback, type Job, PermanentError } from "@millrace/sdk";
import type { UserView } from "@millrace/sdk/api";
import { type Client, createClient, Refused } from "@millrace/sdk/client";
import type { Input } from "./options.ts";

const MOST_TRIES = 10;

/** The API has said no about one user, and has changed nothing. */
export const isAboutOneUser = (error: unknown): error is Refused =>
  error instanceof Refused && [404, 409, 422].includes(error.status);

export async function openApi({ api, timeout }: Input, job: Job): Promise<Client> {
  const { protocol, hostname, port } = new URL(api.url);
  if (protocol === "http:" && !isLoopback(await job.address(hostname, Number(port) || 80)))
    throw new PermanentError(
      "api.url would send an admin's token over a network in clear. Use https://, or 127.0.0.1.",
    );

  async function fetch(url: string, init: RequestInit, tries = 1): Promise<Response> {
    const response = await job.fetch(url, { ...init, signal: AbortSignal.timeout(timeout) });
    if (response.status !== 429 || tries === MOST_TRIES) return response;
    await response.body?.cancel();
    const seconds = Math.min(Number(response.headers.get("retry-after")) || 1, 60);
    await setTimeout(seconds * 1000, undefined, { signal: job.signal });
    return fetch(url, init, tries + 1);
  }
  return createClient({ ...api, fetch });
}

export async function listUsers(api: Client): Promise<UserView[]> {
  const users: UserView[] = [];
  for (let query = ""; ; ) {
    const { items, next } = await api
      .request<{ items: UserView[]; next: string | null }>("GET", `/users${query}`)
      .catch((cause) => {
        if (!(cause instanceof Refused)) throw cause;
        throw new Error(`the users cannot be listed with api.url and api.token: ${cause.message}`, { cause });
      });
    users.push(...items);
    if (!next) return users;
    query = `?cursor=${next}`;
  }
}
