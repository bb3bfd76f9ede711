import type { AlertView } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Collection } from "./client/collection.ts";
import { stateOption } from "./client/options.ts";
import { remark, toSecond } from "./output/table.ts";

export function registerAlerts(program: Command): void {
  const alerts = new Collection<AlertView>(program, "alerts", "list, inspect and dismiss alerts", {
    thing: "alert",
    key: "id",
  });

  alerts
    .addList("list the alerts, newest first", {
      id: ({ id }) => id,
      state: ({ state }) => state,
      raised: ({ raisedAt }) => toSecond(raisedAt),
      alert: ({ title }) => title,
      details: ({ message }) => remark(message),
    })
    .addOption(stateOption(["open", "dismissed", "resolved"]))
    .option("--kind <kind>", "only those of this kind, such as jobs-broken");

  alerts.addShow("show an alert, with the link to its cause", (alert) => ({
    Alert: alert.title,
    Kind: alert.kind,
    State: alert.state,
    Details: alert.message,
    Cause: `${alerts.client.address.url}/${alert.link}`,
    Raised: alert.raisedAt,
    Sent: alert.sentAt,
    Dismissed: alert.dismissedAt,
    Resolved: alert.resolvedAt,
  }));

  alerts.addActions({ dismiss: "take an alert off the open ones while its cause lasts" }, ({ state }) => state);
}
