import type { AlertView } from "@millrace/sdk/api";
import { type Command, Option } from "commander";
import { Client, pathOf } from "./client/client.ts";
import { clientCommand, listCommand } from "./client/options.ts";
import { addPaging, type PagingOptions, printPage } from "./client/paging.ts";
import { printFields, remark, toSecond } from "./output/table.ts";
import { print, printJson } from "./output/terminal.ts";

export function registerAlerts(program: Command): void {
  const alerts = clientCommand(program, "alerts").description("list, inspect and dismiss alerts");

  addPaging(listCommand(alerts))
    .description("list the alerts, newest first (the default)")
    .addOption(new Option("--state <state>", "only alerts in this state").choices(["open", "dismissed", "resolved"]))
    .option("--kind <kind>", "only alerts of this kind, such as jobs-broken")
    .action((options: PagingOptions) =>
      printPage<AlertView>(alerts.opts(), "/alerts", options, "alerts", {
        id: ({ id }) => id,
        state: ({ state }) => state,
        raised: ({ raisedAt }) => toSecond(raisedAt),
        alert: ({ title }) => title,
        details: ({ message }) => remark(message ?? "-"),
      }),
    );

  alerts
    .command("show <id>")
    .description("show an alert, with the link to its cause")
    .action(async (id: string) => {
      const client = new Client(alerts.opts());
      const alert = await client.get<AlertView>(pathOf("alerts", id));
      if (alerts.opts().json) return printJson(alert);
      printFields({
        Alert: alert.title,
        Kind: alert.kind,
        State: alert.state,
        Details: alert.message,
        Cause: `${client.address.url}/${alert.link}`,
        Raised: alert.raisedAt,
        Sent: alert.sentAt,
        Dismissed: alert.dismissedAt,
        Resolved: alert.resolvedAt,
      });
    });

  alerts
    .command("dismiss <id>")
    .description("take an alert off the open ones while its cause lasts")
    .action(async (id: string) => {
      const alert = await new Client(alerts.opts()).post<AlertView>(`${pathOf("alerts", id)}/dismiss`);
      return alerts.opts().json ? printJson(alert) : print(`Alert ${alert.id} is ${alert.state}.`);
    });
}
