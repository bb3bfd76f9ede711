import { randomUUID } from "node:crypto";
import pg from "pg";
import { onTestFinished } from "vitest";

/** Calls `millrace.enqueue` with named arguments, and gives the job's id. */
async function enqueueOn(client, activity, input = undefined, options = {}) {
  const given = Object.entries({ activity, input, ...options }).filter(([, value]) => value !== undefined);
  const named = given.map(([name], index) => `${name} => $${index + 1}`);
  const values = given.map(([, value]) => value);
  return (await client.query(`select millrace.enqueue(${named}) as id`, values)).rows[0].id;
}

/** An application's connection. */
export async function connectCaller(url, cleanUp = onTestFinished) {
  const client = new pg.Client(url);
  await client.connect();
  cleanUp(() => client.end());
  return {
    client,
    run: async (text, values = undefined) => (await client.query(text, values)).rows,
    enqueue: (activity, input = undefined, options = {}) => enqueueOn(client, activity, input, options),
  };
}

/** A session that acts as a new role, which may enqueue and nothing else. */
export async function connectApplication(url) {
  const role = `app_${randomUUID().slice(0, 8)}`;
  const caller = await connectCaller(url);
  await caller.run(`create role ${role}; grant usage on schema millrace to ${role};
    grant execute on function millrace.enqueue(text, json, text, interval, timestamptz, integer, text, text, text) to ${role};
    set role ${role}`);
  return { role, ...caller };
}
