// Takes a fresh clone to a built product. The npm scripts follow it with `exec`, because dash passes no signal on.
import { install } from "./install.js";

install();
await import("./build.js");
