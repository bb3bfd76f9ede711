import type { Migration } from "../migrate.ts";

export const alerts: Migration = () => [];
