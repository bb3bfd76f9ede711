import type { ManagedService, SystemService } from "../services/index.ts";
import type { Profile } from "./intake.ts";
import type { ProfileParts } from "./parts.ts";
import { IMPORT, type ImportOrder } from "./protocol.ts";
import { HTTP } from "./spec.ts";
import { allowedBy } from "./terms.ts";
import { usesIn } from "./ways.ts";

/** A listener gives a sign of life every 30 s. */
const SILENT_AFTER = "2m";

export const IMPORT_SERVICE: SystemService = {
  sid: "Import",
  title: { en: "Import", cs: "Import", sk: "Import" },
  description: {
    en: "Fetches the inputs of profiles whose channels listen or poll",
    cs: "Přijímá vstupy profilů, jejichž kanály naslouchají nebo se dotazují",
    sk: "Prijíma vstupy profilov, ktorých kanály načúvajú alebo sa dopytujú",
  },
};

export const serviceOf = ({ name, spec }: Profile): string | null =>
  spec.receive.channel === HTTP ? null : `${IMPORT_SERVICE.sid}.${name}`;

/** One for each profile that does not receive by HTTP. */
export function importServices({ kernel, profiles, intake }: ProfileParts): ManagedService[] {
  const { catalogue, plugins } = kernel;
  return profiles.all().flatMap((profile): ManagedService | [] => {
    const sid = serviceOf(profile);
    if (sid === null) return [];
    const { name, version, spec } = profile;
    const { channel, interval } = spec.receive;
    const usual = catalogue.channels.get(channel)?.receiver?.interval;
    return {
      sid,
      parent: IMPORT_SERVICE.sid,
      title: { en: `${name} (${channel})` },
      every: usual && (interval ?? usual),
      silentAfter: SILENT_AFTER,
      revision: JSON.stringify([spec.receive, spec.context]),
      activity: IMPORT,
      job: () => ({
        activity: IMPORT,
        ...intake.placeOf(spec),
        priority: 0,
        input: JSON.stringify({ profile: name, version } satisfies ImportOrder),
        terms: { allow: allowedBy(usesIn(catalogue, spec).filter(({ section }) => section === "receive")) },
      }),
      obstacle: () =>
        plugins.loaded.some(({ manifest }) => manifest.channels?.[channel])
          ? undefined
          : `the channel ${channel} is not loaded on this node`,
    };
  });
}
