import { defineActivity, definePlugin, defineService } from "@millrace/sdk";
import { input } from "./options.ts";

export default definePlugin({
  name: "ldap",
  description: "Users and their roles from a directory",
  activities: {
    sync: defineActivity({
      description: "Brings users and their roles into step with an LDAP directory",
      input,
      jobsPerThread: 4,
      privileged: true,
      run: async (given, job) => (await import("./sync.ts")).sync(given, job),
    }),
  },
  services: {
    sync: defineService({
      activity: "sync",
      every: "15m",
      title: { en: "Users from LDAP", cs: "Uživatelé z LDAP", sk: "Používatelia z LDAP" },
      description: {
        en: "Keeps users and their roles in step with a directory",
        cs: "Udržuje uživatele a jejich role v souladu s adresářem",
        sk: "Udržiava používateľov a ich roly v súlade s adresárom",
      },
    }),
  },
});
