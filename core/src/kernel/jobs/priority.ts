import { z } from "zod";

/** Higher runs first. */
export const Priority = z.int().min(-2).max(2);
