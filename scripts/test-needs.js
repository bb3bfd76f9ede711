const E2E = ["node", "deno", "postgres", "deno-postgres"];

export const postgresNeed = { program: "initdb", debian: "postgresql", versions: "/usr/lib/postgresql" };

/** The programs that tests call with the Debian package of each, the data that they read, and the projects that need it. */
export const testNeeds = [
  { variable: "MILLRACE_TEST_DATA", holds: "the conformance data", projects: ["conformance"] },
  { program: "chromium", debian: ["chromium", "chromium-headless-shell"], projects: ["browser"] },
  {
    program: "clamd",
    debian: "clamav-daemon",
    // The package brings freshclam along, which would begin to download signatures.
    units: ["clamav-daemon.service", "clamav-daemon.socket", "clamav-freshclam.service"],
    home: "/usr/sbin",
    projects: ["protocols"],
  },
  { program: "curl", debian: "curl", projects: [...E2E, "browser", "examples"] },
  {
    program: "dovecot",
    debian: ["dovecot-imapd", "dovecot-submissiond"],
    units: ["dovecot.service", "dovecot.socket"],
    home: "/usr/sbin",
    projects: ["protocols"],
  },
  { program: "git", debian: "git", projects: ["package"] },
  {
    program: "mosquitto",
    debian: "mosquitto",
    units: ["mosquitto.service"],
    home: "/usr/sbin",
    projects: ["protocols"],
  },
  { program: "nginx", debian: "nginx", home: "/usr/sbin", projects: ["proxy"] },
  { program: "openssl", debian: "openssl", projects: [...E2E, "protocols", "proxy"] },
  { program: "slapd", debian: "slapd", units: ["slapd.service"], home: "/usr/sbin", projects: ["protocols"] },
  {
    program: "sshd",
    debian: "openssh-server",
    units: ["ssh.service", "ssh.socket"],
    home: "/usr/sbin",
    projects: ["protocols", "examples"],
  },
  {
    program: "unshare",
    debian: "util-linux",
    trial: { args: ["-Urm", "mount", "-t", "tmpfs", "trial", "/tmp"], shows: "mount a tmpfs with `unshare -Urm`" },
    projects: ["disk"],
  },
  { ...postgresNeed, projects: ["disk", "store", "postgres", "deno-postgres", "cluster", "protocols", "examples"] },
];
