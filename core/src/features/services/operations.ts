export { wakeService } from "./wake.ts";
