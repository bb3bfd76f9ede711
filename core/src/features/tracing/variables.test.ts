import { expect, test } from "vitest";
import { exportAskedFor } from "./variables.ts";

const endpoint = { OTEL_EXPORTER_OTLP_ENDPOINT: "http://collector.test:4318" };

test.each([
  {},
  { OTEL_SERVICE_NAME: "shop", OTEL_EXPORTER_OTLP_ENDPOINT: " " },
  { ...endpoint, OTEL_SDK_DISABLED: "TRUE" },
  { ...endpoint, OTEL_TRACES_EXPORTER: "none" },
])("%j asks for no export", (env) => {
  expect(exportAskedFor(env)).toBeUndefined();
});

test.each([
  [endpoint, "http/protobuf"],
  [{ OTEL_TRACES_EXPORTER: "console, otlp", OTEL_SDK_DISABLED: "false" }, "http/protobuf"],
  [{ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: "collector.test:4317", OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" }, "grpc"],
  [{ ...endpoint, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc", OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: "http/json" }, "http/json"],
])("%j asks for %s", (env, protocol) => {
  expect(exportAskedFor(env)).toEqual({ protocol });
});

test.each([
  ["OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "collector.test:4318"],
  ["OTEL_EXPORTER_OTLP_PROTOCOL", "thrift"],
  ["OTEL_TRACES_EXPORTER", "zipkin"],
])("%s=%s is a fault that names the variable", (name, value) => {
  expect(exportAskedFor({ ...endpoint, [name]: value })).toEqual({ fault: expect.stringContaining(name) });
});
