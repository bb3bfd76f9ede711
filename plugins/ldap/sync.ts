import type { Job } from "@millrace/sdk";
import { listFew } from "@millrace/sdk";
import type { UserView } from "@millrace/sdk/api";
import type { Client } from "@millrace/sdk/client";
import { normalDn, readDirectory } from "./directory.ts";
import { Ledger } from "./ledger.ts";
import type { Input } from "./options.ts";
import { type Change, endsAdmin, isLastAdmin, type Known, plan } from "./plan.ts";
import { withDirectory } from "./session.ts";
import { isAboutOneUser, listUsers, openApi } from "./users.ts";

/** The names of the users. */
type Report = Record<Change["kind"] | "passedOver", string[]>;

/** Each note that a crash could lose is made before its request. */
async function apply(change: Change, api: Client, ledger: Ledger, { remove }: Input): Promise<void> {
  const { name, dn, fields } = change;
  if (change.kind === "created") {
    await ledger.note(name, { dn, askedAt: Date.now() });
    const { createdAt } = await api.request<UserView>("POST", "/users", { name, ...fields }).catch(async (error) => {
      if (isAboutOneUser(error)) await ledger.forget(name);
      throw error;
    });
    await ledger.note(name, { dn, createdAt });
    return;
  }
  const path = `/users/${encodeURIComponent(name)}`;
  const { createdAt } = change.user;
  if (change.kind === "changed") {
    if (Object.keys(fields).length > 0) await api.request("PATCH", path, fields);
    await ledger.note(name, { dn, createdAt });
  } else if (remove === "delete") {
    await api.request("DELETE", path);
    await ledger.forget(name);
  } else {
    await ledger.note(name, { dn, createdAt, disabled: true });
    await api.request("PATCH", path, fields);
  }
}

export async function sync(input: Input, job: Job): Promise<Report> {
  const api = await openApi(input, job);
  const directory = await withDirectory(input, job, (search) => readDirectory(input, search));
  const ledger = new Ledger(job.state, input.owner ?? normalDn(input.baseDn));
  const known: Known[] = [];
  for (const user of await listUsers(api)) known.push({ ...user, made: await ledger.find(user) });

  const { changes, passedOver } = plan(directory, known, input);
  const report: Report = { created: [], changed: [], removed: [], passedOver };
  const faults = directory.doubts.map(({ because, role }) => `no ${role ?? "user"} was removed, since ${because}`);
  for (const change of changes) {
    const { kind, name } = change;
    try {
      if (kind !== "created" && !input.dryRun && endsAdmin(change) && isLastAdmin(change.user, await listUsers(api))) {
        passedOver.push(`${name} is the last admin`);
        continue;
      }
      if (!input.dryRun) await apply(change, api, ledger, input);
      if (kind === "changed" && Object.keys(change.fields).length === 0) continue;
      report[kind].push(name);
      job.log.info(`${name}: ${input.dryRun ? "would be " : ""}${kind}`, { ...change.fields });
    } catch (error) {
      if (!isAboutOneUser(error)) throw error;
      faults.push(`${name} was not ${kind}: ${error.message}`);
    }
  }

  for (const line of passedOver) job.log.warn(`passed over: ${line}`);
  job.progress(
    Object.entries(report)
      .map(([what, { length }]) => `${what === "passedOver" ? "passed over" : what}: ${length}`)
      .join(", "),
  );
  if (faults.length > 0) throw new Error(listFew(faults));
  return report;
}
