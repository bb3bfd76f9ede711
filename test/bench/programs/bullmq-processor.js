import { clock } from "../input.js";

export default async function process(job) {
  return job.name === "clock" ? clock() : undefined;
}
