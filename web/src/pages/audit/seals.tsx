import type { AuditVerdict } from "@millrace/sdk/api";
import { ShieldCheck } from "lucide";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Api, queryString } from "../../api/client.ts";
import { formatCount } from "../../i18n/format.ts";
import { texts } from "../../i18n/texts.ts";
import { useAction } from "../../live/use-action.ts";
import { Button } from "../../parts/buttons.tsx";
import { Card } from "../../parts/card.tsx";
import { Facts } from "../../parts/facts.tsx";
import { Failure } from "../../parts/failure.tsx";
import { TextField } from "../../parts/text-field.tsx";
import { link } from "../../shell/route.ts";

const t = texts({
  seals: ["Seals", "Pečeti", "Pečate"],
  verify: ["Verify", "Ověřit", "Overiť"],
  sealedBy: [
    "Entries are hashed, chained and signed by the service",
    "Záznamy hašuje, řetězí a podepisuje služba",
    "Záznamy hašuje, reťazí a podpisuje služba",
  ],
  intact: ["The sealed audit is intact.", "Zapečetěný audit je neporušený.", "Zapečatený audit je neporušený."],
  nothing: ["Nothing is sealed yet.", "Zatím není nic zapečetěno.", "Zatiaľ nie je nič zapečatené."],
  tampered: [
    "The audit is not as it was sealed.",
    "Audit neodpovídá svým pečetím.",
    "Audit nezodpovedá svojim pečatiam.",
  ],
  entries: ["Sealed entries", "Zapečetěné záznamy", "Zapečatené záznamy"],
  unsealed: ["Not sealed yet", "Dosud nezapečetěné", "Doteraz nezapečatené"],
  files: (node: string) => [`Files on ${node}`, `Soubory na ${node}`, `Súbory na ${node}`],
  head: ["Last seal's hash", "Haš poslední pečeti", "Haš poslednej pečate"],
  key: ["Public key", "Veřejný klíč", "Verejný kľúč"],
  trust: [
    "Earlier keys to trust, with commas between",
    "Dřívější důvěryhodné klíče, oddělené čárkami",
    "Skoršie dôveryhodné kľúče, oddelené čiarkami",
  ],
});

function Verdict({
  of: { ok, findings, node, files, seals, entries, unsealed, head, key },
}: {
  of: AuditVerdict;
}): VNode {
  return (
    <>
      <div class={`notice ${ok ? (seals > 0 ? "succeeded" : "cancelled") : "broken"}`} role="alert">
        <strong>{ok ? (seals > 0 ? t.intact : t.nothing) : t.tampered}</strong>
        {findings.map(({ place, message }) => (
          <p>
            <code>{place}</code>: {message}
          </p>
        ))}
      </div>
      <Facts
        of={[
          [t.entries, formatCount(entries)],
          [t.unsealed, formatCount(unsealed)],
          [t.seals, formatCount(seals)],
          [t.files(node), formatCount(files)],
          [t.head, head && <code class="whole">{head}</code>],
          [t.key, <code class="whole">{key}</code>],
        ]}
      />
    </>
  );
}

export function Seals(): VNode {
  const verifying = useAction();
  const [verdict, setVerdict] = useState<AuditVerdict>();
  const [trust, setTrust] = useState("");

  async function verify(api: Api): Promise<void> {
    // Years of entries take longer than a read is waited for.
    const path = `/audit/verify${queryString({ trust: trust.replace(/\s/g, "") })}`;
    setVerdict(await (await api.open(path, new AbortController().signal)).json());
  }

  return (
    <Card
      title={t.seals}
      aside={<Button label={t.verify} icon={ShieldCheck} busy={verifying.busy} onClick={() => verifying.run(verify)} />}
    >
      <div class="padded stack">
        <p class="quiet">
          {t.sealedBy} <a href={link("services", "transactionLog")}>transactionLog</a>.
        </p>
        <Failure error={verifying.error} />
        {verdict && <Verdict of={verdict} />}
        {(verdict?.ok === false || trust) && <TextField label={t.trust} value={trust} onValue={setTrust} />}
      </div>
    </Card>
  );
}
