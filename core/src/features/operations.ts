import type { Operations } from "../store/store.ts";
import { accessOperations } from "./access/operations.ts";
import { alertOperations } from "./alerts/operations.ts";
import { deferredOperations } from "./deferred/operations.ts";
import { fileOperations } from "./files/operations.ts";
import { flowOperations } from "./flows/operations.ts";
import { mailOperations } from "./mail/operations.ts";
import { oversightOperations } from "./oversight/operations.ts";
import { overviewOperations } from "./overview/operations.ts";
import { profileOperations } from "./profiles/operations.ts";
import { ruleOperations } from "./rules/operations.ts";
import { serviceOperations } from "./services/operations.ts";

/** The features' own queries, which the store runs beside the kernel's. */
export const featureOperations: Operations[] = [
  accessOperations,
  alertOperations,
  serviceOperations,
  oversightOperations,
  overviewOperations,
  mailOperations,
  deferredOperations,
  flowOperations,
  profileOperations,
  ruleOperations,
  fileOperations,
];
