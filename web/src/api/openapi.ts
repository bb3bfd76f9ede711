import type { Schema } from "../forms/schema.ts";
import type { Source } from "../live/use-live.ts";
import type { Api } from "./client.ts";

type Content = Record<string, { schema: Schema }>;

export interface Operation {
  operationId: string;
  summary: string;
  tags: string[];
  "x-roles"?: string[];
  parameters: { name: string; in: string; description?: string; schema: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { description?: string; content?: Content }>;
}

export interface OpenApi {
  info: { version: string };
  paths: Record<string, Record<string, Operation>>;
}

/** It is large, and changes only with the node's version and plugins. */
const KEPT_FOR = 60_000;
let kept: { document: OpenApi; until: number } | undefined;

async function readDocument(api: Api): Promise<OpenApi> {
  if (!kept || kept.until < Date.now())
    kept = { document: await api.get("/openapi.json"), until: Date.now() + KEPT_FOR };
  return kept.document;
}

export const openApi: Source<OpenApi> = { key: "openapi", load: readDocument, held: true };

export const bodyOf = (operation?: Operation): Schema | undefined =>
  operation?.requestBody?.content["application/json"]?.schema;

/** Something that the node says of one of its operations, such as `saveQueue`. */
function aboutOperation<Value>(id: string, read: (operation: Operation) => Value): Source<Value> {
  async function load(api: Api): Promise<Value> {
    const operations = Object.values((await readDocument(api)).paths).flatMap(Object.values<Operation>);
    const operation = operations.find(({ operationId }) => operationId === id);
    if (!operation) throw new Error(`This node's API has no operation ${id}.`);
    return read(operation);
  }
  return { key: id, load, held: true };
}

/** The schema of an operation's body, for a `SchemaForm`. */
export const bodySchema = (id: string): Source<Schema> => aboutOperation(id, (operation) => bodyOf(operation) ?? {});
