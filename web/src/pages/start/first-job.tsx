import type { VNode } from "preact";
import { Card } from "../../parts/card.tsx";
import { link } from "../../shell/route.ts";
import { t } from "./texts.ts";

export function FirstJob(): VNode {
  const curl = [
    `curl '${new URL("api/v1/jobs?wait=10s", location.href)}'`,
    `-H "Authorization: Bearer $(cat data/admin-token)"`,
    `-H 'Content-Type: application/json'`,
    `-d '{"activity": "core.echo", "input": {"hello": "world"}}'`,
  ];
  return (
    <Card title={t.first}>
      <div class="first-job">
        <p>{t.noJobs}</p>
        <pre>{`millrace run core.echo '{"hello": "world"}'`}</pre>
        <p>{t.overHttp}</p>
        <pre>{curl.join(" \\\n  ")}</pre>
        <p>
          <a href={link("jobs", "new", { activity: "core.echo" })}>{t.fromHere}</a>
        </p>
      </div>
    </Card>
  );
}
