/** What Millrace aims for. With a `peer`, the bound is on the ratio of Millrace's median to the peer's. */
export const targets = [
  { figure: "drain", peer: "bullmq", atLeast: 2.5 },
  { figure: "single", peer: "hono", atLeast: 0.5 },
  { figure: "singleRunning", peer: "hono", atLeast: 0.5 },
  { figure: "rss", under: 200 },
  { figure: "pss", under: 200 },
];
