export const postgresNeed = { program: "initdb", debian: "postgresql", versions: "/usr/lib/postgresql" };

/** The programs that tests call, the Debian package of each, and the projects of vitest.config.ts that need it. */
export const testNeeds = [
  { program: "chromium", debian: "chromium", projects: ["browser"] },
  { program: "curl", debian: "curl", projects: ["node", "deno"] },
  { program: "git", debian: "git", projects: ["package"] },
  { ...postgresNeed, projects: ["store", "postgres", "cluster"] },
];
