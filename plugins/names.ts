/** The plugins that every node has. A node reads only this list; their code is imported in job threads. */
export const BUNDLED_NAMES = [
  "core",
  "formats",
  "antivirus",
  "archive",
  "folder",
  "http",
  "ldap",
  "mail",
  "mqtt",
  "sftp",
  "shell",
  "sql",
] as const;
