import { Upload } from "lucide";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Api, addressOf, queryString } from "../../api/client.ts";
import { words } from "../../i18n/words.ts";
import { useLive } from "../../live/use-live.ts";
import { ConfirmButton } from "../../parts/buttons.tsx";
import { Card } from "../../parts/card.tsx";
import { LoadStatus } from "../../parts/failure.tsx";
import { Prose } from "../../parts/prose.tsx";
import { useMay } from "../../shell/me.ts";
import { link } from "../../shell/route.ts";
import { ServiceActions } from "../services/actions.tsx";
import { oneService } from "../services/service.ts";
import { Note, ServiceBadge } from "../services/standing.tsx";
import type { Profile } from "./profile.ts";
import { t } from "./texts.ts";

function SendFile({ hook }: { hook: string }): VNode {
  const [file, setFile] = useState<File>();
  async function send(api: Api): Promise<void> {
    const { id } = await api.upload<{ id: string }>(hook + queryString({ name: file?.name }), file as File);
    location.assign(link("jobs", id));
  }
  return (
    <ConfirmButton label={t.send} icon={Upload} title={t.send} confirm={t.sendNow} change={send}>
      <p>{t.sendMeans}</p>
      <label class="field">
        {words.file}
        <input type="file" required onChange={(event) => setFile(event.currentTarget.files?.[0])} />
      </label>
    </ConfirmButton>
  );
}

function Hook({ profile: { name, spec }, hook }: { profile: Profile; hook: string }): VNode {
  const signed = spec.receive.verify !== undefined;
  return (
    <>
      <div>
        <code class="whole">{new URL(addressOf(hook), location.href).href}</code>
        <p class="quiet">
          <Prose text={signed ? t.bySignature : t.byToken(`profile:${name}`)} />
        </p>
      </div>
      <div class="buttons">{useMay("operate") && !signed && <SendFile hook={hook} />}</div>
    </>
  );
}

function Importer({ sid }: { sid: string }): VNode {
  const operates = useMay("operate");
  const loaded = useLive(oneService(sid));
  const service = loaded.value;
  if (!service) return <LoadStatus of={loaded} />;
  return (
    <>
      <div>
        <a href={link("services", sid)}>{sid}</a> <ServiceBadge service={service} /> <Note service={service} />
      </div>
      <div class="buttons">{operates && <ServiceActions service={service} inRow />}</div>
    </>
  );
}

/** Where its inputs come from: a hook, or a service that fetches them. */
export function Receiving({ profile }: { profile: Profile }): VNode {
  const { hook, service } = profile.status;
  return (
    <Card title={t.receiving}>
      <div class="padded spread">
        {hook && <Hook profile={profile} hook={hook} />}
        {service && <Importer sid={service} />}
      </div>
    </Card>
  );
}
