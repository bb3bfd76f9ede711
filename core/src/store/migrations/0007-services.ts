import type { Migration } from "../migrate.ts";

export const services: Migration = () => [];
