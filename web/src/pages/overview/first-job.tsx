import type { VNode } from "preact";
import { Card } from "../../parts/card.tsx";

export function FirstJob(): VNode {
  const curl = [
    `curl '${new URL("api/v1/jobs?wait=10s", location.href)}'`,
    `-H "Authorization: Bearer $(cat data/admin-token)"`,
    `-H 'Content-Type: application/json'`,
    `-d '{"activity": "core.echo", "input": {"hello": "world"}}'`,
  ];
  return (
    <Card title="Run your first job">
      <div class="first-job">
        <p>There are no jobs yet. Run this in the project's folder, and the job appears here:</p>
        <pre>{`millrace run core.echo '{"hello": "world"}'`}</pre>
        <p>Or over HTTP:</p>
        <pre>{curl.join(" \\\n  ")}</pre>
      </div>
    </Card>
  );
}
