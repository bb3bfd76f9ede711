import { TokenView } from "@millrace/sdk/api";
import type { Context } from "hono";
import { z } from "zod";
import { keysetPage, pageSchema, ShortPaging } from "../../../routing/paging.ts";
import { recordAt } from "../../../routing/record-at.ts";
import { ADMINS, json, noContent, type Route, route } from "../../../routing/route.ts";
import { NewToken, type Tokens } from "./tokens.ts";

const Issued = TokenView.extend({ token: z.string().describe("Shown only now") });

const withId = <Found>(c: Context, act: (id: number) => Promise<Found | undefined>): Promise<Found> =>
  recordAt(c, "token", act, "that is its number and not its name, or it may have been revoked");

export function tokenRoutes(tokens: Tokens): Route[] {
  return [
    route({
      method: "get",
      path: "/tokens",
      id: "listTokens",
      summary: "List the tokens, without their values",
      roles: ADMINS,
      query: ShortPaging,
      answers: { 200: { description: "A page of tokens", schema: pageSchema(TokenView) } },
      async handle({ query: { limit, cursor } }) {
        return json(
          keysetPage(
            await tokens.list(limit + 1, cursor),
            limit,
            ({ id }) => Number(id),
            (view) => view,
          ),
        );
      },
    }),
    route({
      method: "post",
      path: "/tokens",
      id: "createToken",
      summary: "Make a token",
      roles: ADMINS,
      body: NewToken,
      answers: { 201: { description: "The token, with its value", schema: Issued } },
      async handle({ body, audit }) {
        const { view, token } = await tokens.create(body);
        audit({ target: `/tokens/${view.id}`, after: view });
        return json({ ...view, token }, 201);
      },
    }),
    route({
      method: "get",
      path: "/tokens/{id}",
      id: "getToken",
      summary: "Read a token, without its value",
      roles: ADMINS,
      answers: { 200: { description: "The token", schema: TokenView } },
      handle: async ({ c }) => json(await withId(c, (id) => tokens.find(id))),
    }),
    route({
      method: "post",
      path: "/tokens/{id}/rotate",
      id: "rotateToken",
      summary: "Give a token a new value; it keeps its jobs and idempotency keys",
      roles: ADMINS,
      answers: { 200: { description: "The token, with its new value", schema: Issued } },
      async handle({ c, audit }) {
        const { view, token } = await withId(c, (id) => tokens.rotate(id));
        audit({ before: view, after: { ...view, newValue: true } });
        return json({ ...view, token });
      },
    }),
    route({
      method: "delete",
      path: "/tokens/{id}",
      id: "revokeToken",
      summary: "Revoke a token",
      roles: ADMINS,
      answers: { 204: { description: "Revoked" } },
      async handle({ c, audit }) {
        audit({ before: await withId(c, (id) => tokens.revoke(id)) });
        return noContent();
      },
    }),
  ];
}
