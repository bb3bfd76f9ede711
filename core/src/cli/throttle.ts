import type { ThrottleView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Client } from "./client/client.ts";
import { clientCommand, defaultCommand } from "./client/options.ts";
import { printFields } from "./output/table.ts";
import { printJson } from "./output/terminal.ts";

function settingOf(text: string): [string, unknown] {
  const [, name, value] = /^(\w+)=(.+)$/.exec(text) ?? [];
  if (!name || !value) throw new Error(`"${text}" is no setting. Write it as limit=90 or simulate=true.`);
  return [name, /^(true|false|\d+(\.\d+)?)$/.test(value) ? JSON.parse(value) : value];
}

export function registerThrottle(program: Command): void {
  const throttle = clientCommand(program, "throttle").description("show and change a node's throttle");
  const client = (): Client => new Client(throttle.opts());

  async function report(view: ThrottleView): Promise<void> {
    if (throttle.opts().json) return printJson(view);
    const { node, active, configured, load, profiles, queues, fileError, ...settings } = view;
    printFields({
      Node: node,
      State: active ? "on" : configured ? "off" : "off, and not configured",
      Load: `${load}%`,
      Slows: `${profiles} of the profiles, ${queues} of the queues`,
      ...(fileError && { File: fileError }),
      Settings: (await import("./output/yaml.ts")).toYaml(settings),
    });
  }

  defaultCommand(throttle, "show", "show its state, load and settings").action(async () =>
    report(await client().get("/throttle")),
  );

  throttle
    .command("set <name=value...>")
    .description("change settings, such as limit=90 or simulate=true")
    .action(async (given: string[]) =>
      report(await client().put("/throttle", Object.fromEntries(given.map(settingOf)))),
    );
}
