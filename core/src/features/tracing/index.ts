import type { Kernel } from "../../kernel/kernel.ts";
import { exportAskedFor } from "./variables.ts";

export interface Tracing {
  /** Once the last job has ended: sends the spans that are left. */
  flush(): Promise<void>;
}

/** Exports a span for each attempt, if the standard variables ask for it. Only then are the libraries loaded. */
export async function createTracing(kernel: Kernel): Promise<Tracing | undefined> {
  const asked = exportAskedFor(process.env);
  if (!asked) return undefined;
  if ("fault" in asked) return void kernel.log.error(`no spans are exported: ${asked.fault}`);
  const { openPipeline } = await import("./pipeline.ts");
  const { AttemptSpans } = await import("./attempt-spans.ts");
  const pipeline = await openPipeline(asked.protocol, kernel);
  kernel.registry.tracer = new AttemptSpans(pipeline);
  kernel.log.info({ protocol: asked.protocol }, "spans are exported by OTLP");
  return pipeline;
}
