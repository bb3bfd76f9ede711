import type { Migration } from "../migrate.ts";

export const flows: Migration = () => [];
