import type { Plugin } from "@millrace/sdk";

type Import = () => Promise<{ default: Plugin }>;

export const bundled: Record<string, Import> = {
  core: () => import("./core/index.ts"),
  formats: () => import("./formats/index.ts"),
  antivirus: () => import("./antivirus/index.ts"),
  archive: () => import("./archive/index.ts"),
  folder: () => import("./folder/index.ts"),
  http: () => import("./http/index.ts"),
  ldap: () => import("./ldap/index.ts"),
  mail: () => import("./mail/index.ts"),
  mqtt: () => import("./mqtt/index.ts"),
  sftp: () => import("./sftp/index.ts"),
  shell: () => import("./shell/index.ts"),
  sql: () => import("./sql/index.ts"),
};
