import { Command, InvalidArgumentError } from "commander";
import { groups, measures } from "./measures.js";
import { subjects } from "./subjects.js";

const someOf = (known) => (text) => {
  const names = [...new Set(text.split(","))];
  if (names.every((name) => known.includes(name))) return names;
  throw new InvalidArgumentError(`Choose from ${known.join(", ")}.`);
};

const upTo = (most) => (text) => {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
};

export const readOptions = () =>
  new Command("npm run bench --")
    .description("Measures Millrace and its peers in turn, each on throwaway servers on loopback")
    .option("--subjects <a,b>", "what to run", someOf(Object.keys(subjects)))
    .option(
      "--measures <a,b>",
      "what to measure, or a group of measures",
      someOf(Object.keys({ ...groups, ...measures })),
    )
    .option("--repeats <n>", "trials of each", upTo(100), 3)
    .option("--jobs <n>", "jobs for drain and batch", upTo(5_000_000), 50_000)
    .option("--seconds <n>", "length of the load of single enqueues", upTo(60), 3)
    .option("--samples <n>", "jobs for latency", upTo(5000), 200)
    .option("--idle <n>", "seconds of idling before memory is read", upTo(120), 20)
    .option("--rules <n>", "rules for rules-idle and rules-crowd", upTo(100_000), 10_000)
    .option("--files <n>", "files in the folder of files-scan", upTo(1_000_000), 100_000)
    .option("--steps <n>", "width of the flows' fan-outs; a chain has a hundredth", upTo(10_000), 10_000)
    .option("--soak <n>", "jobs for soak", upTo(3_000_000), 1_000_000)
    .option("--megabytes <n>", "size of the CSV file of profile-large", upTo(2000), 1024)
    .option("--backups <n>", "backups for profile-search", upTo(1_000_000), 100_000)
    .option("--history <n>", "finished jobs in a large store; a fifth as many wait", upTo(50_000_000), 5_000_000)
    .option("--save <file>", "write every trial's figures to a JSON file")
    .option(
      "--from <files...>",
      "measure nothing, and show saved runs; a later file's figures replace an earlier one's",
    )
    .option("--chart <file>", "draw the rates in an SVG file")
    .option("--json", "print every trial's figures as JSON")
    .parse()
    .opts();
