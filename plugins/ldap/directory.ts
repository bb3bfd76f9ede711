import { PermanentError } from "@millrace/sdk";
import type { Entry } from "ldapts";
import type { Input, RoleRule } from "./options.ts";
import type { Search } from "./session.ts";

export interface Person {
  dn: string;
  /** In lower case. Absent if the entry shows none, or several and its DN says nothing. */
  name?: string;
  subject?: string;
  /** The first that fits. */
  rule?: RoleRule;
}

export interface Directory {
  people: Person[];
  /** Why the answer may not be whole. With a `role`, only for the users who have that. */
  doubts: { because: string; role?: RoleRule["role"] }[];
}

/** One spelling for the DNs that differ in case, blanks or escapes. */
export function normalDn(dn: string): string {
  const unescaped = (text: string): string => text.replace(/[,+=\\]/g, encodeURIComponent);
  return dn
    .replace(/((?:\\[\da-f]{2})+)|\\(.)/gis, (_, hex: string | undefined, plain: string) =>
      unescaped(hex ? Buffer.from(hex.replaceAll("\\", ""), "hex").toString() : plain),
    )
    .replace(/ +/g, " ")
    .replace(/ ?([,+=]) ?/g, "$1")
    .trim()
    .toLowerCase();
}

function valuesOf(entry: Entry, attribute: string): string[] {
  const key = Object.keys(entry).find((each) => each.toLowerCase() === attribute.toLowerCase());
  return [key === undefined ? [] : entry[key]].flat().filter((value) => typeof value === "string");
}

function personOf(entry: Entry, { nameAttribute, identity }: Input): Person {
  const dn = normalDn(entry.dn);
  const names = valuesOf(entry, nameAttribute).map((name) => name.toLowerCase());
  const name =
    names.length === 1 ? names[0] : names.find((each) => dn.startsWith(`${nameAttribute.toLowerCase()}=${each},`));
  return { dn, name, subject: identity && valuesOf(entry, identity.attribute)[0] };
}

async function membersOf(group: string, search: Search): Promise<{ dns: string[]; names: string[] }> {
  const attributes = ["member", "uniqueMember", "memberUid"];
  const [entry = { dn: group }] = (await search(group, { scope: "base", attributes })).searchEntries;
  if (Object.keys(entry).some((key) => /;range=/i.test(key)))
    throw new PermanentError(
      `${group} shows only a range of its members. Give its rule filter: "(memberOf=${group})" in place of group.`,
    );
  // A uniqueMember may end in a bit string.
  const dns = [
    ...valuesOf(entry, "member"),
    ...valuesOf(entry, "uniqueMember").map((dn) => dn.replace(/#'[01]*'B$/, "")),
  ];
  return { dns: dns.map(normalDn), names: valuesOf(entry, "memberUid").map((name) => name.toLowerCase()) };
}

/** Reads all that a cycle needs, and throws if any request fails. */
export async function readDirectory(input: Input, search: Search): Promise<Directory> {
  const { baseDn, nameAttribute, identity, pageSize } = input;
  const doubts: Directory["doubts"] = [];
  async function find(filter: string, attributes: string[]): Promise<Entry[]> {
    const {
      searchEntries,
      searchReferences: [other],
    } = await search(baseDn, { filter, attributes, paged: { pageSize } });
    const because = `the answer refers to ${other}. Set ignoreReferrals if no users are there`;
    if (other && !input.ignoreReferrals && !doubts.some(({ role }) => !role)) doubts.push({ because });
    return searchEntries;
  }

  const entries = await find(input.filter, identity ? [nameAttribute, identity.attribute] : [nameAttribute]);
  if (entries.length === 0) throw new Error(`nobody below ${baseDn} fits ${input.filter}, so no user was changed`);
  const people = entries.map((entry) => personOf(entry, input));

  for (const rule of input.roles) {
    // "1.1" asks for no attribute.
    const members =
      "group" in rule
        ? await membersOf(rule.group, search)
        : { dns: (await find(`(&${input.filter}${rule.filter})`, ["1.1"])).map(({ dn }) => normalDn(dn)), names: [] };
    const [dns, names] = [new Set(members.dns), new Set<string | undefined>(members.names)];
    const fitting = people.filter(({ dn, name }) => dns.has(dn) || names.has(name));
    for (const person of fitting) person.rule ??= rule;
    if (fitting.length > 0 || rule.mayBeEmpty) continue;
    const because = `none of the people is in ${"group" in rule ? rule.group : rule.filter}. Set its mayBeEmpty if that is right`;
    doubts.push({ because, role: rule.role });
  }
  return { people, doubts };
}
