import type { UserView } from "@millrace/sdk/api";
import { Plus } from "lucide";
import type { VNode } from "preact";
import { words } from "../../i18n/words.ts";
import { byName } from "../../live/sources.ts";
import { useLive } from "../../live/use-live.ts";
import { ConfirmButton, DialogButton } from "../../parts/buttons.tsx";
import { Grants } from "../../parts/grants.tsx";
import { Heading } from "../../parts/heading.tsx";
import { LiveTable } from "../../parts/table.tsx";
import { RelativeTime } from "../../parts/time.tsx";
import { link } from "../../shell/route.ts";
import { t } from "./texts.ts";
import { UserDialog, userPath } from "./user-dialog.tsx";

function UserName({ user: { name, disabled } }: { user: UserView }): VNode {
  return (
    <>
      <a href={link("admin", "audit", { by: name })} title={t.deeds}>
        {name}
      </a>{" "}
      {disabled && <span class="badge cancelled">{words.disabled}</span>}
    </>
  );
}

export default function UsersPage(): VNode {
  const users = useLive({ key: "users", load: async (api) => (await api.all<UserView>("/users")).sort(byName) });
  return (
    <>
      <Heading title={words.users}>
        <div class="buttons">
          <DialogButton label={t.add} icon={Plus} primary dialog={(close) => <UserDialog onClose={close} />} />
        </div>
      </Heading>
      <div class="card">
        <LiveTable
          of={users}
          empty={t.empty}
          keyOf={({ id }) => id}
          columns={[
            { label: t.user, cell: (user) => <UserName user={user} /> },
            { label: words.role, cell: (user) => <Grants of={user} /> },
            {
              label: t.signsInBy,
              cell: (user) => [user.hasPassword && t.password, user.identity?.issuer].filter(Boolean).join(", ") || "–",
            },
            { label: words.created, cell: ({ createdAt }) => <RelativeTime at={createdAt} /> },
          ]}
          actions={(user) => (
            <>
              <DialogButton
                label={words.edit}
                of={user.name}
                dialog={(close) => <UserDialog user={user} onClose={close} />}
              />
              <ConfirmButton
                label={words.delete}
                of={user.name}
                title={`${words.delete} ${user.name}?`}
                confirm={t.delete}
                destructive
                change={(api) => api.send("DELETE", userPath(user))}
              >
                <p>{t.deleteMeans}</p>
                {user.identity && <p>{t.mayReturn}</p>}
              </ConfirmButton>
            </>
          )}
        />
      </div>
    </>
  );
}
