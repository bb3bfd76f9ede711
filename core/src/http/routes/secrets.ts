import { Rotated, SecretView } from "@millrace/sdk/api";
import { DEFINITION_NAME } from "../../kernel/definitions/kind.ts";
import type { Kernel } from "../../kernel/kernel.ts";
import { NewSecret } from "../../kernel/secrets/field.ts";
import { cursorLike, pageSchema, ShortPaging } from "../../routing/paging.ts";
import { ADMINS, json, nameIn, noContent, type Route, route } from "../../routing/route.ts";

const ByName = ShortPaging.extend({
  cursor: cursorLike(DEFINITION_NAME).optional(),
});

export function secretRoutes({ secrets }: Kernel): Route[] {
  const answers = { 200: { description: "The secret, without its value", schema: SecretView } };
  return [
    route({
      method: "get",
      path: "/secrets",
      id: "listSecrets",
      summary: "List the secrets by name, without their values",
      roles: ADMINS,
      query: ByName,
      answers: { 200: { description: "A page of secrets", schema: pageSchema(SecretView) } },
      async handle({ query: { limit, cursor } }) {
        const found = await secrets.list(limit + 1, cursor);
        return json({ items: found.slice(0, limit), next: found.length > limit ? found[limit - 1]?.name : null });
      },
    }),
    route({
      method: "get",
      path: "/secrets/{name}",
      id: "getSecret",
      summary: "See when a secret was stored",
      roles: ADMINS,
      answers,
      handle: async ({ c }) => json(await secrets.view(nameIn(c))),
    }),
    route({
      method: "put",
      path: "/secrets/{name}",
      id: "saveSecret",
      summary: "Store a secret; no operation gives its value back",
      roles: ADMINS,
      body: NewSecret,
      answers,
      async handle({ c, body, audit }) {
        const before = await secrets.find(nameIn(c));
        const after = await secrets.save(nameIn(c), body);
        audit({ before, after });
        return json(after);
      },
    }),
    route({
      method: "delete",
      path: "/secrets/{name}",
      id: "deleteSecret",
      summary: "Delete a secret",
      roles: ADMINS,
      answers: { 204: { description: "Deleted" } },
      async handle({ c, audit }) {
        audit({ before: await secrets.delete(nameIn(c)) });
        return noContent();
      },
    }),
    route({
      method: "post",
      path: "/secret-key/rotate",
      id: "rotateSecretKey",
      summary: "Go over to a new key, and encrypt the secrets again",
      roles: ADMINS,
      answers: { 200: { description: "What was done", schema: Rotated } },
      async handle({ audit }) {
        const after = await secrets.rotate();
        audit({ after });
        return json(after);
      },
    }),
  ];
}
