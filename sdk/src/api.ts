/** The documents that the HTTP API answers with: the source of its OpenAPI description and of its clients' types. */
export * from "./api/access.ts";
export * from "./api/alerts.ts";
export * from "./api/answers.ts";
export * from "./api/deferred.ts";
export * from "./api/definitions.ts";
export * from "./api/events.ts";
export * from "./api/files.ts";
export * from "./api/flows.ts";
export * from "./api/jobs.ts";
export * from "./api/mail.ts";
export * from "./api/nodes.ts";
export * from "./api/overview.ts";
export * from "./api/plugins.ts";
export * from "./api/rules.ts";
export * from "./api/secrets.ts";
export * from "./api/services.ts";
export * from "./api/throttle.ts";
