import type { JobView } from "@millrace/sdk/api";
import type { VNode } from "preact";
import { links } from "../shell/route.ts";
import { StateBadge } from "./state-badge.tsx";
import { Elapsed, RelativeTime } from "./time.tsx";

const NOTE_LENGTH = 200;

function Note({ job }: { job: JobView }): VNode | null {
  const error = job.error && <span class="error-text">{job.error.message.slice(0, NOTE_LENGTH)}</span>;
  if (job.state !== "scheduled") return error;
  return (
    <>
      {job.error ? "Retries" : "Due"} <RelativeTime at={job.runAt} />
      {error && <> · {error}</>}
    </>
  );
}

export function JobTable({ jobs }: { jobs: JobView[] }): VNode {
  return (
    <table class="jobs">
      <thead>
        <tr>
          <th>Job</th>
          <th>State</th>
          <th>Queue</th>
          <th>Note</th>
          <th class="number wide-only">Attempts</th>
          <th class="number">Duration</th>
          <th class="number">Created</th>
        </tr>
      </thead>
      <tbody>
        {jobs.map((job) => (
          <tr key={job.id}>
            <th scope="row">
              <a href={links.job(job.id)}>
                {job.activity} <span class="quiet">#{job.id}</span>
              </a>
            </th>
            <td class="corner">
              <StateBadge state={job.state} />
            </td>
            <td data-label="Queue">{job.queue}</td>
            <td class="note">
              <Note job={job} />
            </td>
            <td class="number wide-only">{job.attempts}</td>
            <td class="number" data-label="Duration">
              <Elapsed span={job} running={job.state === "running"} />
            </td>
            <td class="number" data-label="Created">
              <RelativeTime at={job.createdAt} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
