/** Whether to export, and how. The libraries read all the other variables themselves. */
const PROTOCOLS = ["http/protobuf", "http/json", "grpc"] as const;
export type Protocol = (typeof PROTOCOLS)[number];

export function exportAskedFor(env: NodeJS.ProcessEnv): { protocol: Protocol } | { fault: string } | undefined {
  const text = (name = ""): string => env[name]?.trim().toLowerCase() ?? "";
  const nameOf = (setting: string): string | undefined =>
    [`OTEL_EXPORTER_OTLP_TRACES_${setting}`, `OTEL_EXPORTER_OTLP_${setting}`].find((name) => text(name));

  const exporters = text("OTEL_TRACES_EXPORTER").split(/ *, */).filter(Boolean);
  const endpoint = nameOf("ENDPOINT");
  if (text("OTEL_SDK_DISABLED") === "true" || exporters.includes("none")) return undefined;
  if (exporters.length === 0 && !endpoint) return undefined;
  if (exporters.length > 0 && !exporters.includes("otlp"))
    return { fault: "OTEL_TRACES_EXPORTER must be otlp or none" };

  const protocol = PROTOCOLS.find((each) => each === (text(nameOf("PROTOCOL")) || "http/protobuf"));
  if (!protocol) return { fault: `${nameOf("PROTOCOL")} must be one of ${PROTOCOLS.join(", ")}` };
  // The libraries would send to their default address instead. gRPC also takes a bare host and port.
  const url = protocol === "grpc" && !text(endpoint).includes("://") ? `http://${text(endpoint)}` : text(endpoint);
  if (endpoint && !(/^https?:\/\//.test(url) && URL.canParse(url)))
    return { fault: `${endpoint} must be a URL that starts with http:// or https://` };
  return { protocol };
}
