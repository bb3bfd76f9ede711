import { reaches, z } from "@millrace/sdk";
import { expect, test } from "vitest";
import { namedReach } from "./named-reach.ts";

const schema = z.toJSONSchema(
  z.object({ host: reaches("host"), urls: z.array(reaches("url")), directory: reaches("path"), other: z.string() }),
);

test("the marked options open their own hosts, ports and folders", () => {
  const options = {
    host: "SFTP.test",
    port: 2222,
    urls: ["https://erp.test/{jobId}", "mqtt://[::1]:1883"],
    directory: "/in",
    other: "/",
  };
  expect(namedReach(schema, options)).toEqual({
    hosts: [
      { name: "sftp.test", port: 2222 },
      { name: "erp.test", port: 443 },
      { address: "::1", port: 1883 },
    ],
    folders: [{ path: "/in", write: true }],
  });
});

test.for(["*", "*.test", "10.0.0.0/8", "{name}.test"])("%s names no host, and opens none", (host) => {
  expect(namedReach(schema, { host, urls: [`no URL: ${host}`] }).hosts).toEqual([]);
});
