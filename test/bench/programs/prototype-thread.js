import { clock } from "../input.js";

const activities = { "bench.clock": clock };

export default (jobs) =>
  jobs.map(([id, request]) => {
    const { activity, input } = JSON.parse(request);
    return [id, activities[activity](input)];
  });
