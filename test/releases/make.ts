/** `npm run fixtures`: makes the fixture of the current schema, with the built product. */

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { startNode } from "../support/node.ts";
import { startPostgres } from "../support/postgres-server.js";
import { makeProject } from "../support/project.ts";
import { checkout } from "../support/runtime.ts";
import { startSmtp } from "../support/smtp-server.ts";
import { fill, seal } from "./fill.ts";
import { CURRENT, DUMP, FIXTURES, FOLDER, MILLRACE_SECRET_KEY, SQL } from "./fixture.ts";
import { files } from "./project.ts";

const tasks = [];
const cleanUp = (task) => void tasks.push(task);
const output = (program, ...args) => execFileSync(program, args, { maxBuffer: 2 ** 30 });

/** A node stores its host's name, the paths of files and the stacks of errors. This one has those of no real machine. */
function startElsewhere(folder, env = {}) {
  const script = `hostname fixture && mount -t tmpfs none /srv && mkdir /srv/millrace /srv/project &&
    mount --bind "$0" /srv/millrace && mount --bind "$1" /srv/project && cd /srv/project &&
    exec "$2" /srv/millrace/bin/millrace.js start --port 0`;
  return startNode({ folder, env, cleanUp, through: ["unshare", "-Urmu", "sh", "-c", script, checkout, folder] });
}

async function embedded(smtp) {
  const node = await startElsewhere(makeProject(files, cleanUp));
  await fill(node, smtp, {});
  await node.stop();
  const leftOut = ["--exclude=./data/cache", "--exclude=./data/logs", "--exclude=./inbox"];
  return {
    [FOLDER]: output("tar", "-c", "--owner=0", "--group=0", "--numeric-owner", ...leftOut, "-C", node.folder, "."),
  };
}

async function onPostgres(smtp) {
  const postgres = await startPostgres();
  cleanUp(postgres.remove);
  // Only a cluster that has no key keeps one for its audit in the database.
  const keyless = await startElsewhere(makeProject({}, cleanUp), { MILLRACE_DATABASE: postgres.url });
  await keyless.put("/queues/first", {});
  const firstAuditKey = await seal(keyless);
  await keyless.stop();

  const node = await startElsewhere(makeProject(files, cleanUp), {
    MILLRACE_DATABASE: postgres.url,
    MILLRACE_SECRET_KEY,
  });
  await fill(node, smtp, { firstAuditKey });
  const dump = await fetch(`${node.url}/api/v1/dump`, { headers: { authorization: `Bearer ${node.token}` } });
  const dumped = await dump.text();
  await node.stop();
  // Only the latest releases of psql know the commands `\restrict` and `\unrestrict`.
  const sql = String(output("pg_dump", "--no-owner", postgres.url)).replace(/^\\(un)?restrict .*\n/gm, "");
  return { [SQL]: sql, [DUMP]: dumped };
}

try {
  const smtp = () => startSmtp({ cleanUp });
  const made = { ...(await embedded(await smtp())), ...(await onPostgres(await smtp())) };
  mkdirSync(join(FIXTURES, CURRENT), { recursive: true });
  for (const [name, content] of Object.entries(made))
    writeFileSync(join(FIXTURES, CURRENT, name), gzipSync(content, { level: 9 }));
  console.log(`Made test/releases/fixtures/${CURRENT}.`);
} finally {
  for (const task of tasks.reverse()) await task();
}
