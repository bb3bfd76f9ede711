import type { UserView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Source, useLive } from "../../live/use-live.ts";
import { ActionDialog } from "../../parts/dialog.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { Grants } from "../../parts/grants.tsx";
import { Heading } from "../../parts/heading.tsx";
import { RelativeTime } from "../../parts/time.tsx";
import { links } from "../../shell/route.ts";
import { UserDialog, userPath } from "./user-dialog.tsx";

type Asking = { to: "edit"; user?: UserView } | { to: "delete"; user: UserView };

const source: Source<UserView[]> = {
  key: "users",
  load: async (api) => (await api.all<UserView>("/users")).sort((a, b) => a.name.localeCompare(b.name)),
};

function UserRow({ user, onAsk }: { user: UserView; onAsk(asking: Asking): void }): VNode {
  const ways = [user.hasPassword && "password", user.identity?.issuer].filter(Boolean);
  return (
    <tr>
      <th scope="row">
        <a href={links.admin("audit", { by: user.name })} title="What this user did">
          {user.name}
        </a>{" "}
        {user.disabled && <span class="badge cancelled">Disabled</span>}
      </th>
      <td data-label="Role">
        <Grants of={user} />
      </td>
      <td data-label="Signs in by">{ways.join(", ") || "–"}</td>
      <td data-label="Added">
        <RelativeTime at={user.createdAt} />
      </td>
      <td class="corner">
        <div class="buttons">
          <button
            type="button"
            class="small"
            aria-label={`Edit ${user.name}`}
            onClick={() => onAsk({ to: "edit", user })}
          >
            Edit…
          </button>
          <button
            type="button"
            class="small"
            aria-label={`Delete ${user.name}`}
            onClick={() => onAsk({ to: "delete", user })}
          >
            Delete…
          </button>
        </div>
      </td>
    </tr>
  );
}

export function UsersPage(): VNode {
  const users = useLive(source);
  const [asking, setAsking] = useState<Asking>();
  const close = (): void => setAsking(undefined);
  return (
    <>
      <Heading title="Users">
        <div class="buttons">
          <button type="button" class="primary" onClick={() => setAsking({ to: "edit" })}>
            Add a user…
          </button>
        </div>
      </Heading>
      <div class="card">
        <LoadStatus of={users} />
        {users.value?.length === 0 && (
          <p class="empty">There are no users. With one for each person, the audit shows who did what.</p>
        )}
        {Boolean(users.value?.length) && (
          <table>
            <thead>
              <tr>
                <th>User</th>
                <th>Role</th>
                <th>Signs in by</th>
                <th>Added</th>
                <td />
              </tr>
            </thead>
            <tbody>
              {users.value?.map((user) => (
                <UserRow key={user.id} user={user} onAsk={setAsking} />
              ))}
            </tbody>
          </table>
        )}
      </div>
      {asking?.to === "edit" && <UserDialog user={asking.user} onClose={close} />}
      {asking?.to === "delete" && (
        <ActionDialog
          title={`Delete ${asking.user.name}?`}
          confirm="Delete user"
          destructive
          change={(api) => api.send("DELETE", userPath(asking.user))}
          onClose={close}
        >
          <p>The user is signed out everywhere. Its jobs and its entries in the audit stay.</p>
          {asking.user.identity && (
            <p>If a rule of its provider fits, it can sign in anew. Disable it to keep it out.</p>
          )}
        </ActionDialog>
      )}
    </>
  );
}
