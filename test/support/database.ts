import { randomUUID } from "node:crypto";
import pg from "pg";
import { inject } from "vitest";

/** `libsql` or `postgres`: what the product keeps its data in. Each project in vitest.config.ts sets it. */
export const database = process.env.TEST_DATABASE ?? "libsql";

/** Runs one statement on a connection of its own, and gives its rows. */
export async function query(url, text, values = undefined) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** The URL of a new, empty database. */
export async function createDatabase(serverUrl = inject("postgresUrl"), options = "") {
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await query(serverUrl, `create database ${name} ${options}`);
  return serverUrl.replace(/\/postgres$/, `/${name}`);
}

const byFolder = new Map();

/** The same database each time for one project folder, as its libSQL file would be. */
export function databaseOf(folder) {
  if (!byFolder.has(folder)) byFolder.set(folder, createDatabase());
  return byFolder.get(folder);
}
