import type { Migration } from "../migrate.ts";

export const profiles: Migration = () => [];
