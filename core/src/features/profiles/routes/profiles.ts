import { ChannelView, FormatView, ProfileStatus, SpecChange } from "@millrace/sdk/api";
import { z } from "zod";
import { iso } from "../../../kernel/iso.ts";
import { definitionRoutes } from "../../../routing/definitions.ts";
import { listRoute } from "../../../routing/list-route.ts";
import { ADMINS, integerParameter, json, nameIn, type Route, route, VIEWERS } from "../../../routing/route.ts";
import { changesBetween } from "../compare.ts";
import { serviceOf } from "../imports.ts";
import { withoutOptions } from "../options.ts";
import { type ProfileParts, versionOf } from "../parts.ts";
import { HookOptions, HTTP, type ProfileSpec } from "../spec.ts";

const Versions = z.strictObject({
  from: integerParameter(z.int().min(1)).optional().describe("Absent: the one before `to`"),
  to: integerParameter(z.int().min(1)).optional().describe("Absent: the current one"),
});

/** A channel's headers and URLs may hold a key, and code tables hold partners' data. */
const withoutData = ({ codes: _codes, receive, store, deliver, ...rest }: ProfileSpec): ProfileSpec => ({
  ...rest,
  receive: withoutOptions("receive", receive),
  store: store && withoutOptions("store", store),
  deliver: deliver.map((target) => withoutOptions("deliver", target)),
});

export function profileRoutes(parts: ProfileParts): Route[] {
  const { kernel, store, profiles } = parts;

  async function statusesOf(names: string[]): Promise<ProfileStatus[]> {
    return (await store.profileStandings(names)).map(({ last, broken }, at) => {
      const profile = profiles.find(names[at] as string);
      return {
        hook: profile?.spec.receive.channel === HTTP ? `/hooks/${profile.name}` : null,
        service: profile ? serviceOf(profile) : null,
        lastJob: last ? { id: String(last.id), state: last.state, createdAt: iso(last.createdAt) } : null,
        broken,
      };
    });
  }

  function channels(): ChannelView[] {
    const all = new Map(kernel.catalogue.channels);
    all.set(HTTP, {
      ...all.get(HTTP),
      description: "Takes requests at /hooks/{profile}, and delivers in the body of one",
      receiver: { options: z.toJSONSchema(HookOptions, { io: "input" }) },
    });
    return [...all].map(([name, ways]) => ({ name, ...ways }));
  }

  const offered = (what: "Formats" | "Channels", item: z.ZodType, all: () => object[]): Route =>
    listRoute({
      path: `/${what.toLowerCase()}`,
      id: `list${what}`,
      summary: `List the ${what.toLowerCase()} that profiles can use, with the schemas of their options`,
      item,
      all,
    });

  return [
    ...definitionRoutes({
      definitions: profiles,
      path: "/profiles",
      readers: VIEWERS,
      withoutData,
      status: ProfileStatus,
      statusesOf,
    }),
    route({
      method: "get",
      path: "/profiles/{name}/compare",
      id: "compareProfileVersions",
      roles: ADMINS,
      summary: "List the fields in which two versions of a profile differ",
      query: Versions,
      answers: {
        200: {
          description: "The changes",
          schema: z.object({ from: z.int(), to: z.int(), changes: z.array(SpecChange) }),
        },
      },
      async handle({ c, query }) {
        const name = nameIn(c);
        if (!profiles.everDefined(name)) profiles.get(name);
        const { to = profiles.get(name).version, from = Math.max(1, to - 1) } = query;
        const [before, after] = await Promise.all([versionOf(parts, name, from), versionOf(parts, name, to)]);
        return json({ from, to, changes: changesBetween(before.spec, after.spec) });
      },
    }),
    offered("Formats", FormatView, () => [...kernel.catalogue.formats].map(([name, ways]) => ({ name, ...ways }))),
    offered("Channels", ChannelView, channels),
  ];
}
