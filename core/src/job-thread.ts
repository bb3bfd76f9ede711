/** Puts together a job thread, as `start.ts` does a node. */
import { addMail } from "./features/mail/thread/add-mail.ts";
import { serveJobs } from "./runner/thread/main.ts";
import type { OwnCode } from "./runner/thread/own-code.ts";
import type { ThreadTask } from "./runner/thread-link.ts";

export { describeBundled } from "./runner/thread/describe-bundled.ts";

/** Each piece lies in the `thread/` folder of its feature. */
const own: OwnCode = {
  activities: {
    "system.launch": () => import("./features/services/thread/launch.ts"),
    "system.flow": () => import("./features/flows/thread/run.ts"),
    "system.subFlow": () => import("./features/flows/thread/sub-flow.ts"),
    "system.forEach": () => import("./features/flows/thread/for-each.ts"),
    "system.batchKey": () => import("./features/flows/thread/batch-key.ts"),
    "system.profile": () => import("./features/profiles/thread/run-profile.ts"),
    "system.tryProfile": () => import("./features/profiles/thread/try-profile.ts"),
    "system.startProfile": () => import("./features/profiles/thread/start-profile.ts"),
    "system.import": () => import("./features/profiles/thread/import.ts"),
  },
  drivers: {
    step: () => import("./features/flows/thread/step.ts"),
    endless: () => import("./features/services/thread/endless.ts"),
  },
  mail: addMail,
};

export default (task: ThreadTask): Promise<never> => serveJobs(task, own);
