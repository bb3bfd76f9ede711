import type { TokenView } from "@millrace/sdk/api";
import { Plus } from "lucide";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { words } from "../../i18n/words.ts";
import { useLive } from "../../live/use-live.ts";
import { ConfirmButton, DialogButton } from "../../parts/buttons.tsx";
import { Grants } from "../../parts/grants.tsx";
import { Heading } from "../../parts/heading.tsx";
import { LiveTable } from "../../parts/table.tsx";
import { RelativeTime } from "../../parts/time.tsx";
import { link } from "../../shell/route.ts";
import { t } from "./texts.ts";
import { type Issued, TokenDialog } from "./token-dialog.tsx";

function TokenName({ token: { id, name, expiresAt } }: { token: TokenView }): VNode {
  return (
    <>
      <a href={link("admin", "audit", { by: name })} title={t.deeds}>
        {name}
      </a>{" "}
      <span class="quiet">#{id}</span>{" "}
      {expiresAt && Date.parse(expiresAt) <= Date.now() && <span class="badge cancelled">{t.expired}</span>}
    </>
  );
}

export default function TokensPage(): VNode {
  const tokens = useLive({ key: "tokens", load: (api) => api.all<TokenView>("/tokens") });
  const [issued, setIssued] = useState<Issued>();
  return (
    <>
      <Heading title={words.tokens}>
        <div class="buttons">
          <DialogButton
            label={t.make}
            icon={Plus}
            primary
            dialog={(close) => <TokenDialog onIssued={setIssued} onClose={close} />}
          />
        </div>
      </Heading>
      {issued && (
        <section class="notice succeeded" aria-label={t.newToken}>
          <strong>{t.copyNow(issued.name)}</strong>
          <pre class="whole">{issued.token}</pre>
        </section>
      )}
      <div class="card">
        <LiveTable
          of={tokens}
          empty={t.empty}
          keyOf={({ id }) => id}
          columns={[
            { label: words.token, cell: (token) => <TokenName token={token} /> },
            { label: words.role, cell: (token) => <Grants of={token} /> },
            { label: words.created, cell: ({ createdAt }) => <RelativeTime at={createdAt} /> },
            { label: t.expires, cell: ({ expiresAt }) => (expiresAt ? <RelativeTime at={expiresAt} /> : words.never) },
          ]}
          actions={({ id, name }) => (
            <>
              <ConfirmButton
                label={t.rotate}
                of={name}
                title={`${t.rotate} ${name}?`}
                confirm={t.rotateToken}
                destructive
                change={(api) => api.send<Issued>("POST", `/tokens/${id}/rotate`).then(setIssued)}
              >
                <p>{t.rotateMeans}</p>
              </ConfirmButton>
              <ConfirmButton
                label={t.revoke}
                of={name}
                title={`${t.revoke} ${name}?`}
                confirm={t.revokeToken}
                destructive
                change={(api) => api.send("DELETE", `/tokens/${id}`).then(() => setIssued(undefined))}
              >
                <p>{t.revokeMeans}</p>
              </ConfirmButton>
            </>
          )}
        />
      </div>
    </>
  );
}
