// Importing or running this file takes a fresh clone to a built product.
import { install } from "./install.js";

install();
await import("./build.js");
