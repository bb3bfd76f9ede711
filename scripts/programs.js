import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { checkout, run } from "./run.js";

// A need is {program, debian, home?, versions?, trial?, units?}. `home` is a folder off PATH that may hold the program, and
// `versions` one whose <version>/bin may. `trial` is {args, shows}: a call that must succeed, and what that shows.
// `units` are those of systemd that its package would start.
// Or it is {variable, holds}: an environment variable that must name a folder, and what is in that.

const isOnPath = (program) => process.env.PATH.split(delimiter).some((folder) => existsSync(join(folder, program)));

const namesFolder = (variable) => process.env[variable] && existsSync(resolve(checkout, process.env[variable]));
const absentOf = (needs) => needs.filter((need) => need.program && !isOnPath(need.program));

function newestHome({ program, home, versions }) {
  if (home) return existsSync(join(home, program)) ? home : undefined;
  if (!versions || !existsSync(versions)) return undefined;
  return readdirSync(versions)
    .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
    .map((version) => join(versions, version, "bin"))
    .find((folder) => existsSync(join(folder, program)));
}

/** The needs that this machine does not meet. A program found off PATH has its folder added to PATH. */
export function lacking(needs) {
  return needs.filter((need) => {
    if (need.variable) return !namesFolder(need.variable);
    if (isOnPath(need.program)) return need.trial && spawnSync(need.program, need.trial.args).status !== 0;
    const home = newestHome(need);
    if (home) process.env.PATH += delimiter + home;
    return !home;
  });
}

const packagesOf = (needs) => [...new Set(needs.flatMap((need) => need.debian ?? []))];

export const installLine = (needs) => `sudo apt-get install ${packagesOf(needs).join(" ")}`;

/** Why these needs are not met, in sentences. */
export function explain(needs) {
  const absent = absentOf(needs);
  const refused = needs
    .filter((need) => !absent.includes(need))
    .map(({ variable, holds, trial }) =>
      variable ? `${variable} does not name the folder of ${holds}.` : `This user cannot ${trial.shows}.`,
    );
  const programs = absent.map((need) => need.program).join(", ");
  return [...refused, ...(programs ? [`Not on PATH: ${programs}. To install: ${installLine(absent)}`] : [])].join(" ");
}

/** Installs what is lacking, where apt can be used without a password. Gives the needs that are still not met. */
export function provide(needs) {
  const missing = lacking(needs);
  const isRoot = process.getuid?.() === 0;
  if (absentOf(missing).length === 0 || !isOnPath("apt-get") || !(isRoot || isOnPath("sudo"))) return missing;

  const [program, ...prefix] = [...(isRoot ? [] : ["sudo", "-n"]), "env", "DEBIAN_FRONTEND=noninteractive"];
  const apt = (...args) => run(program, [...prefix, "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120", ...args]);
  console.error(`Installing ${packagesOf(missing).join(", ")} with apt`);
  // Debian starts the servers that it installs, now and at each boot. The tests start their own.
  const units = missing.flatMap((need) => need.units ?? []);
  if (units.length > 0 && isOnPath("systemctl")) {
    console.error(`Masking ${units.join(", ")}, so that they do not start. \`systemctl unmask\` undoes that.`);
    if (!run(program, [...prefix, "systemctl", "mask", ...units])) return missing;
  }
  // One unreachable source fails the update, while the install may still work.
  apt("update");
  apt("install", "--yes", "--no-install-recommends", ...packagesOf(missing));
  return lacking(missing);
}
