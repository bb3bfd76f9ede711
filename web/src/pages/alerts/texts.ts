import type { AlertView } from "@millrace/sdk/api";
import { texts } from "../../i18n/texts.ts";

export const t = texts({
  alert: ["Alert", "Výstraha", "Výstraha"],
  raised: ["Raised", "Vznikla", "Vznikla"],
  sent: ["Sent", "Odeslána", "Odoslaná"],
  ended: ["Ended", "Skončila", "Skončila"],
  dismiss: ["Dismiss", "Na vědomí", "Na vedomie"],
  dismissTitle: ["Dismiss this alert?", "Vzít výstrahu na vědomí?", "Vziať výstrahu na vedomie?"],
  dismissAlert: ["Dismiss alert", "Vzít na vědomí", "Vziať na vedomie"],
  dismissMeans: [
    "It is not raised again while its cause lasts, unless its count rises, and its recovery is not sent.",
    "Dokud trvá její příčina a počet neroste, znovu nevznikne. Zpráva o nápravě se neodešle.",
    "Kým trvá jej príčina a počet nerastie, znova nevznikne. Správa o náprave sa neodošle.",
  ],
  noneOpen: ["No alert is open.", "Žádná výstraha není otevřená.", "Žiadna výstraha nie je otvorená."],
  none: ["There are no such alerts.", "Žádné takové výstrahy nejsou.", "Žiadne také výstrahy nie sú."],
  nobody: [
    "Alerts are only listed here: the settings name no address or webhook to send them to.",
    "Výstrahy se jen vypisují zde: v nastavení chybí adresa či webhook, kam je posílat.",
    "Výstrahy sa len vypisujú tu: v nastaveniach chýba adresa či webhook, kam ich posielať.",
  ],
  webhookFails: ["The alerts' webhook does not take them", "Webhook výstrahy nepřijímá", "Webhook výstrahy neprijíma"],
});

export const STATES: Record<AlertView["state"], string> = texts({
  open: ["Open", "Otevřené", "Otvorené"],
  dismissed: ["Dismissed", "Vzaté na vědomí", "Vzaté na vedomie"],
  resolved: ["Resolved", "Vyřešené", "Vyriešené"],
});
