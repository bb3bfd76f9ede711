import type { VNode } from "preact";
import { NewLink } from "../../definitions/new-link.tsx";
import { words } from "../../i18n/words.ts";
import { useLive } from "../../live/use-live.ts";
import { Heading } from "../../parts/heading.tsx";
import { NEW, type Route } from "../../shell/route.ts";
import { allServices, MASTER } from "./service.ts";
import { NewServicePage, ServicePage } from "./service-page.tsx";
import { HoldNotice } from "./standing.tsx";
import { t } from "./texts.ts";
import { TreeTable } from "./tree-table.tsx";
import "./services.css";

function ServiceTree(): VNode {
  // What a running service says is no event.
  const services = useLive({ ...allServices, restless: true, rest: 2000 });
  const master = services.value?.find(({ name }) => name === MASTER);
  return (
    <>
      <Heading title={words.services}>
        <NewLink home={["services"]} label={t.create} />
      </Heading>
      {master && <HoldNotice service={master} />}
      <div class="card">
        <TreeTable of={services} />
      </div>
    </>
  );
}

export default function Services({ path: [sid, tab] }: Route): VNode {
  if (!sid) return <ServiceTree />;
  return sid === NEW ? <NewServicePage /> : <ServicePage sid={sid} tab={tab} />;
}
