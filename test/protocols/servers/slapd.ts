import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Attribute, Change, Client } from "ldapts";
import { makeAuthority } from "../../support/certificate.ts";
import { freePort } from "../../support/postgres-server.js";
import { serverFolder, startDaemon } from "./daemon.ts";

const SUFFIX = "dc=shop,dc=test";
const password = "open sesame";

/**
 * OpenLDAP, in clear and over TLS. `reader` gets 10 entries unless it asks by pages, `rationed` gets 10 in all, and
 * nobody else can see the people.
 */
export async function startSlapd() {
  const folder = serverFolder("slapd");
  const [port, tlsPort] = [await freePort(), await freePort()];
  const authority = makeAuthority(folder);
  const { cert, key } = authority.issue("directory", "DNS:localhost");
  const [root, reader, rationed] = ["root", "reader", "rationed"].map((name) => `cn=${name},${SUFFIX}`);
  mkdirSync(join(folder, "db"));
  const settings = [
    ["core", "cosine", "nis", "inetorgperson"].map((schema) => `include /etc/ldap/schema/${schema}.schema`),
    ["modulepath /usr/lib/ldap", "moduleload back_mdb", `TLSCertificateFile ${cert}`, `TLSCertificateKeyFile ${key}`],
    [
      "database mdb",
      `directory ${folder}/db`,
      `suffix ${SUFFIX}`,
      `rootdn ${root}`,
      `rootpw "${password}"`,
      "dbnosync",
    ],
    [`limits dn.exact="${reader}" size=10 size.prtotal=unlimited`, `limits dn.exact="${rationed}" size=10`],
    ["access to * by users read by anonymous auth"],
  ];
  writeFileSync(join(folder, "slapd.conf"), `${settings.flat().join("\n")}\n`);
  const url = `ldap://127.0.0.1:${port}`;
  const args = ["-d", "0", "-f", join(folder, "slapd.conf"), "-h", `ldaps://127.0.0.1:${tlsPort} ${url}`];
  const daemon = await startDaemon("slapd", args, { folder, port });

  async function asRoot(work) {
    const client = new Client({ url });
    await client.bind(root, password);
    await work(client).finally(() => client.unbind());
  }
  const add = (entries) =>
    asRoot(async (client) => {
      for (const [dn, attributes] of Object.entries(entries)) await client.add(dn, attributes);
    });
  const account = { objectClass: "person", sn: "account", userPassword: password };
  await add({ [SUFFIX]: { objectClass: "domain" }, [reader]: account, [rationed]: account });

  let branches = 0;
  return {
    ...daemon,
    url,
    tlsPort,
    ca: readFileSync(authority.file, "utf8"),
    login: { bindDn: reader, password },
    rationed,
    add,
    delete: (dn) => asRoot((client) => client.del(dn)),
    set: (dn, type, values) =>
      asRoot((client) =>
        client.modify(dn, new Change({ operation: "replace", modification: new Attribute({ type, values }) })),
      ),
    /** The DN of an entry with nothing below it. */
    async newBranch() {
      const dn = `ou=branch${++branches},${SUFFIX}`;
      await add({ [dn]: { objectClass: "organizationalUnit" } });
      return dn;
    },
  };
}
