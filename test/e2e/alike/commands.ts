import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { program } from "../../../core/src/cli/program.ts";

const ICS = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nDTSTART;VALUE=DATE:20271224\nEND:VEVENT\nEND:VCALENDAR\n";

const leavesOf = (command, path = []) =>
  command.commands.length === 0
    ? [{ command, name: path.join(" "), group: path[0], verb: path[1] }]
    : command.commands.flatMap((inner) => leavesOf(inner, [...path, inner.name()]));
const leaves = leavesOf(program);
for (const { command } of leaves) command.exitOverride();

const flagsOf = (command) =>
  command ? [...command.options.map(({ flags }) => flags), ...flagsOf(command.parent)] : [];
const isClient = ({ command }) => flagsOf(command).includes("--url <url>");

/** What must hold for every command. They run in this process, since starting hundreds would take minutes. */
export function testCommands({ node, samples }) {
  async function millrace(...args) {
    const printed = { stdout: "", stderr: "", error: undefined };
    const spies = ["stdout", "stderr"].map((stream) =>
      vi.spyOn(process[stream], "write").mockImplementation((text) => {
        printed[stream] += text;
        return true;
      }),
    );
    vi.stubEnv("MILLRACE_URL", node.url).stubEnv("MILLRACE_TOKEN", node.token);
    await program.parseAsync(args, { from: "user" }).catch(({ message }) => Object.assign(printed, { error: message }));
    for (const spy of spies) spy.mockRestore();
    vi.unstubAllEnvs();
    return printed;
  }

  function file(name, text = undefined) {
    if (text !== undefined) writeFileSync(join(node.folder, name), text);
    return join(node.folder, name);
  }

  test("every command but start takes --json, and a flag is spelt the same wherever it stands", () => {
    const spellings = new Map();
    for (const { name, command } of leaves) {
      const flags = flagsOf(command);
      expect(flags.includes("--json"), name).toBe(name !== "start");
      expect(flags.includes("--wait"), name).toBe(flags.includes("--no-wait"));
      expect(command.description(), name).toMatch(/^[a-z].*[^.]$/);
      for (const { long, short, description } of command.options) {
        expect(description, `${name} ${long}`).toMatch(/^[^(].*[^.]$/);
        expect(spellings.get(long) ?? short, `${name} ${long}`).toBe(short);
        spellings.set(long, short);
      }
    }
  });

  test("what can be listed can be shown, and every kind of definition has versions to restore", async () => {
    const verbsOf = (group) => leaves.filter((leaf) => leaf.group === group).map(({ verb }) => verb);
    const { paths } = await node.get("/openapi.json");
    for (const [path, { get }] of Object.entries(paths)) {
      const [group, ...rest] = path.split("/").slice(3);
      if (/^\{\w+\}$/.test(rest.join("/")) && get) expect(verbsOf(group), path).toContain("show");
      if (rest.at(-1) === "versions")
        expect(verbsOf(group), path).toEqual(expect.arrayContaining(["show", "versions", "restore"]));
    }
  });

  test("every list is the default of its command, pages, and says so on stderr", async () => {
    for (const { group } of leaves.filter(({ verb }) => verb === "list")) {
      const all = JSON.parse((await millrace(group, "--all", "--json")).stdout);
      expect(all.next, group).toBeNull();
      const { stdout, stderr } = await millrace(group, "list", "--limit", "1");
      expect(stdout, group).toMatch(/^[A-Z ]+\n.+\n$/);
      expect(stdout, group).not.toMatch(/undefined|null|\d\.\d{3}Z/);
      if (all.items.length > 1) expect(stderr, group).toMatch(/^There are more: add --cursor \S+ /);
      expect((await millrace(group, "--limit", "0")).stderr, group).toContain("from 1 to 1000");
      expect((await millrace(group, "--cursor", "")).error, group).toContain("--cursor is empty");
      expect((await millrace(group, "stray")).error, group).toContain('"stray" is out of place');
    }
    expect((await millrace("plugins", "add")).error).toContain('Did you mean "millrace plugin add"?');
    expect((await millrace("plugin", "list")).error).toContain('Did you mean "millrace plugins list"?');
    expect(await millrace("mail", "--state", "sent")).toEqual({ stdout: "", stderr: "No mail found.\n" });
  });

  test("every show prints fields, and fails with nothing on stdout for what does not exist", async () => {
    for (const { group, command } of leaves.filter(({ verb }) => verb === "show")) {
      const named = command.registeredArguments.length > 0;
      const { stdout } = await millrace(group, "show", ...(named ? [samples[group]] : []));
      expect(stdout, group).toMatch(/^[A-Z]\w+ {2,}\S/);
      expect(stdout, group).not.toMatch(/undefined|\[object/);
      if (named)
        expect(await millrace(group, "show", "99999", "--json"), group).toEqual({
          stdout: "",
          stderr: "",
          error: expect.stringMatching(/"99999" is unknown|there is no [a-z ]+ "99999"/),
        });
    }
  });

  // Last, since it changes and deletes.
  test("with --json, every client prints JSON and nothing else on stdout", async () => {
    const broken = (await node.run("trial.fail")).id;
    const given = {
      run: ["core.echo"],
      apply: [file("queue.yaml", "{kind: queue, name: applied}")],
      dump: [file("saved.dump")],
      "jobs cancel": [await node.enqueue("core.echo", {}, { delay: "1h" })],
      "jobs retry": [broken],
      "jobs remove": [(await node.run("core.echo")).id],
      "jobs logs": [(await node.run("trial.log", { lines: ["one"] })).id],
      "jobs restart": [(await node.get("/backups")).items[1].jobId],
      "deferred start": ["remove", "--state", "cancelled", "--no-wait"],
      "deferred follow": [(await node.post(`/deferred/${samples.deferred - 1}/cancel`)).id],
      "rules preview": ["sample"],
      "rules forget": ["sample", (await node.get("/rules/sample/files")).items[0].id],
      "calendars import": ["sample", file("days.ics", ICS)],
      "profiles try": ["sample", file("sample.ndjson", "1")],
      "backups search": ["sample"],
      "backups get": [samples.jobs, file("backup")],
      "backups result": [samples.jobs, file("result")],
      "settings restore": ["1"],
      "throttle set": ["simulate=false"],
      "users create": ["new", "--role", "viewer", "--issuer", node.url, "--subject", "new"],
      "users change": ["sample", "--role", "operator"],
      "tokens create": ["new", "--role", "viewer"],
    };
    // They read stdin, need the node to be stopped, or print an object a line.
    const apart = ["secrets set", "users password", "secrets forget", "services logs"];
    for (const { name, group, verb, command } of leaves.filter(isClient)) {
      if (apart.includes(name)) continue;
      const usual = [verb === "delete" ? "spare" : samples[group], "1"];
      const args = given[name] ?? usual.slice(0, command.registeredArguments.filter(({ required }) => required).length);
      const { stdout, error } = await millrace(...name.split(" "), ...args, "--json");
      expect(error, name).toBe(name === "deferred follow" ? `change ${args[0]} is cancelled` : undefined);
      expect(JSON.parse(stdout), name).toBeTypeOf("object");
      if (verb === "delete") expect(JSON.parse(stdout), name).toEqual({ name: "spare", deleted: true });
    }
  });
}
