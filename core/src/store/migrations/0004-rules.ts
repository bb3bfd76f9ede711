import type { Migration } from "../migrate.ts";

export const rules: Migration = () => [];
