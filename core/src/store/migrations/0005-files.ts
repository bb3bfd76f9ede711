import type { Migration } from "../migrate.ts";

export const files: Migration = () => [];
