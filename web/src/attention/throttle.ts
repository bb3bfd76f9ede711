import { texts } from "../i18n/texts.ts";
import * as sources from "../live/sources.ts";
import { t as throttleTexts } from "../pages/start/throttle-texts.ts";
import { link } from "../shell/route.ts";
import type { AttentionItem, Finder } from "./item.ts";

const t = texts({
  throttled: (node: string) => [
    `The node ${node} is throttled`,
    `Uzel ${node} je přibrzděn`,
    `Uzol ${node} je pribrzdený`,
  ],
  simulated: ["High load is simulated.", "Vysoká zátěž se simuluje.", "Vysoká záťaž sa simuluje."],
  badFile: [
    "etc/throttle.xml was not applied",
    "Soubor etc/throttle.xml se nepoužil",
    "Súbor etc/throttle.xml sa nepoužil",
  ],
});

/** Only the node that serves the page tells why it is throttled. */
export const throttleTrouble: Finder = async (api) => {
  const [own, nodes] = await Promise.all([sources.throttle.load(api), sources.nodes.load(api)]);
  const why = `${own.simulate ? t.simulated : `CPU ${Math.round(own.load)}%.`} ${throttleTexts.slows(own.profiles, own.queues)}`;
  const items = nodes
    .filter(({ name, throttled, state }) => (name === own.node ? own.active : throttled && state === "up"))
    .map(
      ({ name }): AttentionItem => ({
        tone: "queued",
        title: t.throttled(name),
        detail: name === own.node ? why : undefined,
        href: link("start", { node: name }),
      }),
    );
  return own.fileError ? [{ tone: "broken", title: t.badFile, detail: own.fileError }, ...items] : items;
};
