import type { DefinitionDocument, Page } from "@millrace/sdk/api";
import { Download } from "lucide";
import type { VNode } from "preact";
import type { Api } from "../../api/client.ts";
import { writeYaml } from "../../definitions/yaml.ts";
import { words } from "../../i18n/words.ts";
import { ActionButton } from "../../parts/buttons.tsx";
import { Card } from "../../parts/card.tsx";
import { Heading } from "../../parts/heading.tsx";
import { Icon } from "../../parts/icon.tsx";
import { Prose } from "../../parts/prose.tsx";
import { Import } from "./import.tsx";
import { t } from "./texts.ts";

async function download(api: Api): Promise<void> {
  const { items } = await api.get<Page<DefinitionDocument>>("/definitions");
  const href = URL.createObjectURL(new Blob([items.map(writeYaml).join("---\n")], { type: "application/yaml" }));
  Object.assign(document.createElement("a"), { href, download: "definitions.yaml" }).click();
  URL.revokeObjectURL(href);
}

export default function TransferPage(): VNode {
  return (
    <>
      <Heading title={words.definitions} />
      <div class="split">
        <Import />
        <div class="stack">
          <Card title={t.export}>
            <div class="padded stack">
              <p>
                <Prose text={t.exportMeans} />
              </p>
              <ActionButton label={t.download} icon={Download} change={download} />
            </div>
          </Card>
          <Card title={t.dump}>
            <div class="padded stack">
              <p>
                <Prose text={t.dumpMeans} />
              </p>
              <a class="button" href="api/v1/dump" download="millrace.dump">
                <Icon of={Download} />
                {t.downloadDump}
              </a>
            </div>
          </Card>
        </div>
      </div>
    </>
  );
}
