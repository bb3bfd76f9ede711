import { UserView } from "@millrace/sdk/api";
import { keysetPage, pageSchema, ShortPaging } from "../../../routing/paging.ts";
import { ADMINS, json, nameIn, noContent, type Route, route } from "../../../routing/route.ts";
import { NewUser, UserFields, type Users } from "./users.ts";

export function userRoutes(users: Users): Route[] {
  const answer = { description: "The user", schema: UserView };
  return [
    route({
      method: "get",
      path: "/users",
      id: "listUsers",
      summary: "List the users, newest first",
      roles: ADMINS,
      query: ShortPaging,
      answers: { 200: { description: "A page of users", schema: pageSchema(UserView) } },
      async handle({ query: { limit, cursor } }) {
        const views = await users.list(limit + 1, cursor);
        return json(
          keysetPage(
            views,
            limit,
            ({ id }) => Number(id),
            (view) => view,
          ),
        );
      },
    }),
    route({
      method: "post",
      path: "/users",
      id: "createUser",
      summary: "Add a user",
      roles: ADMINS,
      body: NewUser,
      answers: { 201: answer },
      async handle({ body, audit }) {
        const user = await users.create(body);
        audit({ target: `/users/${user.name}`, after: user });
        return json(user, 201);
      },
    }),
    route({
      method: "get",
      path: "/users/{name}",
      id: "getUser",
      summary: "Read a user",
      roles: ADMINS,
      answers: { 200: answer },
      handle: async ({ c }) => json(await users.get(nameIn(c))),
    }),
    route({
      method: "patch",
      path: "/users/{name}",
      id: "changeUser",
      summary: "Change the fields that are given; a new password or identity, or disabling, ends the user's sessions",
      roles: ADMINS,
      body: UserFields,
      answers: { 200: answer },
      async handle({ c, body, audit }) {
        const { before, after, newPassword } = await users.change(nameIn(c), body);
        audit({ target: `/users/${after.name}`, before, after: newPassword ? { ...after, newPassword } : after });
        return json(after);
      },
    }),
    route({
      method: "delete",
      path: "/users/{name}",
      id: "deleteUser",
      summary: "Delete a user, and end its sessions",
      roles: ADMINS,
      answers: { 204: { description: "Deleted" } },
      async handle({ c, audit }) {
        const before = await users.delete(nameIn(c));
        audit({ target: `/users/${before.name}`, before });
        return noContent();
      },
    }),
  ];
}
