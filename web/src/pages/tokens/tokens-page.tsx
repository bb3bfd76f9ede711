import type { TokenView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Source, useLive } from "../../live/use-live.ts";
import { ActionDialog } from "../../parts/dialog.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { Grants } from "../../parts/grants.tsx";
import { Heading } from "../../parts/heading.tsx";
import { RelativeTime } from "../../parts/time.tsx";
import { links } from "../../shell/route.ts";
import { type Issued, TokenDialog } from "./token-dialog.tsx";

type Asking = { to: "make" } | { to: "rotate" | "revoke"; token: TokenView };

const source: Source<TokenView[]> = { key: "tokens", load: (api) => api.all("/tokens") };

function TokenRow({ token, onAsk }: { token: TokenView; onAsk(asking: Asking): void }): VNode {
  const { name, createdAt, expiresAt } = token;
  return (
    <tr>
      <th scope="row">
        <a href={links.admin("audit", { by: name })} title="What this token did">
          {name}
        </a>{" "}
        <span class="quiet">#{token.id}</span>{" "}
        {expiresAt && Date.parse(expiresAt) <= Date.now() && <span class="badge cancelled">Expired</span>}
      </th>
      <td data-label="Role">
        <Grants of={token} />
      </td>
      <td data-label="Made">
        <RelativeTime at={createdAt} />
      </td>
      <td data-label="Expires">{expiresAt ? <RelativeTime at={expiresAt} /> : "never"}</td>
      <td class="corner">
        <div class="buttons">
          <button
            type="button"
            class="small"
            aria-label={`Rotate ${name}`}
            onClick={() => onAsk({ to: "rotate", token })}
          >
            Rotate…
          </button>
          <button
            type="button"
            class="small"
            aria-label={`Revoke ${name}`}
            onClick={() => onAsk({ to: "revoke", token })}
          >
            Revoke…
          </button>
        </div>
      </td>
    </tr>
  );
}

export function TokensPage(): VNode {
  const tokens = useLive(source);
  const [asking, setAsking] = useState<Asking>();
  const [issued, setIssued] = useState<Issued>();
  const close = (): void => setAsking(undefined);
  return (
    <>
      <Heading title="Tokens">
        <div class="buttons">
          <button type="button" class="primary" onClick={() => setAsking({ to: "make" })}>
            Make a token…
          </button>
        </div>
      </Heading>
      {issued && (
        <section class="notice succeeded" aria-label="New token">
          <strong>Copy the token of {issued.name} now. It is not shown again.</strong>
          <pre class="whole">{issued.token}</pre>
        </section>
      )}
      <div class="card">
        <LoadStatus of={tokens} />
        {tokens.value?.length === 0 && (
          <p class="empty">There is only the node's own admin token. Give each program its own.</p>
        )}
        {Boolean(tokens.value?.length) && (
          <table>
            <thead>
              <tr>
                <th>Token</th>
                <th>Role</th>
                <th>Made</th>
                <th>Expires</th>
                <td />
              </tr>
            </thead>
            <tbody>
              {tokens.value?.map((token) => (
                <TokenRow key={token.id} token={token} onAsk={setAsking} />
              ))}
            </tbody>
          </table>
        )}
      </div>
      {asking?.to === "make" && <TokenDialog onIssued={setIssued} onClose={close} />}
      {asking?.to === "rotate" && (
        <ActionDialog
          title={`Rotate ${asking.token.name}?`}
          confirm="Rotate token"
          destructive
          change={(api) => api.send<Issued>("POST", `/tokens/${asking.token.id}/rotate`).then(setIssued)}
          onClose={close}
        >
          <p>It gets a new value, and the old one ends at once. It keeps its jobs and its idempotency keys.</p>
        </ActionDialog>
      )}
      {asking?.to === "revoke" && (
        <ActionDialog
          title={`Revoke ${asking.token.name}?`}
          confirm="Revoke token"
          destructive
          change={(api) => api.send("DELETE", `/tokens/${asking.token.id}`).then(() => setIssued(undefined))}
          onClose={close}
        >
          <p>Whatever uses it is refused from now on. Jobs that it has started go on.</p>
        </ActionDialog>
      )}
    </>
  );
}
