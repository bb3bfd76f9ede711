import { Problem } from "@millrace/sdk/api";
import { z } from "zod";
import type { Route } from "../routing/route.ts";

type JsonSchema = { properties?: Record<string, object>; required?: string[] };

/** zod leaves out the default of whatever is transformed, and a `shortList` or a number in a query counts as that. */
function keepDefault({
  zodSchema,
  jsonSchema,
}: {
  zodSchema: z.core.$ZodTypes;
  jsonSchema: z.core.JSONSchema.BaseSchema;
}): void {
  const { def } = zodSchema._zod;
  if (
    def.type === "default" &&
    (jsonSchema.type === "array" ? Array.isArray(def.defaultValue) : typeof def.defaultValue === "number")
  )
    jsonSchema.default ??= def.defaultValue;
}

function schemaOf(schema: z.ZodType, io: "input" | "output"): JsonSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, {
    io,
    unrepresentable: "any",
    override: keepDefault,
  });
  return rest as JsonSchema;
}

function operationOf({ id, path, summary, roles, query, headers = {}, body, anyBody, answers }: Route): object {
  const text = { type: "string" };
  const inQuery = query && schemaOf(query, "input");
  const responses = Object.entries(answers).map(([status, { description, schema, mediaType = "application/json" }]) => [
    status,
    { description, content: schema && { [mediaType]: { schema: schemaOf(schema, "output") } } },
  ]);
  return {
    operationId: id,
    summary,
    ...(roles === "open" ? { security: [] } : { "x-roles": roles }),
    tags: [path.split("/")[1]],
    parameters: [
      ...[...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({ name, in: "path", required: true, schema: text })),
      ...Object.entries(inQuery?.properties ?? {}).map(([name, schema]) => ({ name, in: "query", schema })),
      ...Object.entries(headers).map(([name, description]) => ({ name, in: "header", description, schema: text })),
    ],
    requestBody: anyBody
      ? { description: anyBody, content: { "*/*": { schema: {} } } }
      : body && {
          required: !body.safeParse(undefined).success,
          content: { "application/json": { schema: schemaOf(body, "input") } },
        },
    responses: { ...Object.fromEntries(responses), default: { $ref: "#/components/responses/Problem" } },
  };
}

export function openApiDocument(routes: Route[], version: string): object {
  const paths: Record<string, object> = {};
  for (const each of routes.filter(({ root }) => !root))
    paths[`/api/v1${each.path}`] = { ...paths[`/api/v1${each.path}`], [each.method]: operationOf(each) };
  return {
    openapi: "3.1.0",
    info: { title: "Millrace", version },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      responses: {
        Problem: {
          description:
            "400 unreadable, 401 no valid token, 403 not for this role, 404, 409 wrong state, 412 stale If-Match, 413 too large, 415 compressed, 422 invalid, 429 too many, 503 try again, 507 disk full",
          content: { "application/problem+json": { schema: schemaOf(Problem, "output") } },
        },
      },
    },
  };
}
