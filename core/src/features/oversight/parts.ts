import type { Kernel } from "../../kernel/kernel.ts";
import type { Services } from "../services/index.ts";
import type { OversightStore } from "./operations.ts";
import type { AlertSettings } from "./settings.ts";

export interface OversightParts {
  kernel: Kernel;
  store: OversightStore;
  services: Services;
  settings(): AlertSettings;
}

export const addressesOf = ({ to = [] }: AlertSettings): string[] => [to].flat();
export const hasRecipients = (settings: AlertSettings): boolean =>
  addressesOf(settings).length > 0 || settings.webhook !== undefined;
