import { afterAll, describe } from "vitest";
import { testCommands } from "./commands.ts";
import { testRoutes } from "./routes.ts";
import { stockedNode } from "./stocked-node.ts";

const stocked = await stockedNode(afterAll);

describe("routes", () => testRoutes(stocked));
describe("commands", () => testCommands(stocked));
