import type { VNode } from "preact";
import { lazy } from "../../parts/lazy.tsx";
import type { Route } from "../../shell/route.ts";
import { JobsPage } from "./jobs-page.tsx";

const JobPage = lazy(() => import("../job/job-page.tsx"));
const NewJobPage = lazy(() => import("./new-job-page.tsx"));

export default function Jobs({ path: [id], query }: Route): VNode {
  if (id === "new") return <NewJobPage query={query} />;
  return id ? <JobPage id={id} /> : <JobsPage query={query} />;
}
