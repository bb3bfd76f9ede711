/** What Millrace aims for. With a `peer` or a `peerFigure`, the bound is on the ratio of its median to that one. */
export const targets = [
  { figure: "drain", peer: "bullmq", atLeast: 2.5 },
  { figure: "single", peer: "hono", atLeast: 0.5 },
  { figure: "singleRunning", peer: "hono", atLeast: 0.5 },
  { figure: "drain", subject: "millrace-postgres", peer: "pg-boss", atLeast: 0.75 },
  { figure: "claimLarge", peerFigure: "claimSmall", under: 1.25 },
  { figure: "claimLarge", subject: "millrace-postgres", peerFigure: "claimSmall", under: 1.25 },
  { figure: "rulesIdle", under: 1 },
  { figure: "rulesCrowd", under: 2000 },
  { figure: "rulesLone", under: 50 },
  { figure: "fanOut", under: 5000 },
  { figure: "wide", under: 5000 },
  { figure: "chain", under: 1000 },
  { figure: "fanOutTenfold", peerFigure: "fanOut", under: 12 },
  { figure: "chainTenfold", peerFigure: "chain", under: 12 },
  { figure: "rss", under: 200 },
  { figure: "pss", under: 200 },
];
