import type { Activity, Channel, Extension, Format, Plugin } from "../index.ts";
import { namedParts } from "./manifest.ts";

/** What the plugins of one thread offer, by full names. */
export interface Offers {
  activities: Map<string, Activity>;
  extensions: Map<string, Extension>;
  forAllJobs: string[];
  formats: Map<string, Format>;
  channels: Map<string, Channel>;
}

export function noOffers(): Offers {
  return { activities: new Map(), extensions: new Map(), forAllJobs: [], formats: new Map(), channels: new Map() };
}

export function addOffers(offers: Offers, plugin: Plugin, isBundled: boolean): void {
  for (const [name, activity] of namedParts(plugin, plugin.activities)) offers.activities.set(name, activity);
  for (const [name, extension] of namedParts(plugin, plugin.extensions)) {
    offers.extensions.set(name, extension);
    if (extension.allJobs) offers.forAllJobs.push(name);
  }
  for (const [name, format] of namedParts(plugin, plugin.formats, isBundled)) offers.formats.set(name, format);
  for (const [name, channel] of namedParts(plugin, plugin.channels, isBundled)) offers.channels.set(name, channel);
}
