import { Duplex } from "node:stream";
import { PermanentError } from "@millrace/sdk";
import { expect, test } from "vitest";
import { createFetch } from "./fetch.ts";

const PUBLIC = "93.184.215.14";

/** A fetch whose network is made of streams in memory. Each answer is a redirect to the query's `to`, or else a 200. */
function offline(answers: string[][] = [], { hosts = [{ name: "*" }], down = "" } = {}) {
  const seen = { names: [], addresses: [] };
  const fetch = createFetch(
    { context: "shop", hosts, folders: [] },
    {
      async resolve(name) {
        seen.names.push(name);
        return answers.shift();
      },
      connect({ hostname }, done) {
        seen.addresses.push(hostname);
        if (hostname === down) return done(new Error("refused"), null);
        const socket = new Duplex({
          read() {},
          write(request, _encoding, written) {
            const to = /^GET \/\?to=(\S+)/.exec(String(request))?.[1];
            const head = to ? `302 Found\r\nlocation: ${to}` : "200 OK";
            setImmediate(() => this.push(`HTTP/1.1 ${head}\r\nconnection: close\r\ncontent-length: 0\r\n\r\n`));
            written();
          },
        });
        done(null, socket);
      },
    },
  );
  return { fetch, seen };
}

test("the connection goes to the address that was checked, and a name that then changes is refused", async () => {
  const { fetch, seen } = offline([[PUBLIC], ["127.0.0.1"]]);
  expect((await fetch("http://a.example/")).status).toBe(200);
  expect(seen).toEqual({ names: ["a.example"], addresses: [PUBLIC] });
  await expect(fetch("http://a.example/")).rejects.toThrow("127.0.0.1 is a loopback address");
  expect(seen.addresses).toEqual([PUBLIC]);
});

test("a name with a public and a private address gets no connection at all", async () => {
  const { fetch, seen } = offline([[PUBLIC, "10.0.0.5"]]);
  await expect(fetch("https://a.example/")).rejects.toThrow("a.example:443: 10.0.0.5 is a private address");
  expect(seen.addresses).toEqual([]);
});

test.each([
  ...["2130706433", "0x7f000001", "0177.0.0.1", "127.1", "0", "127.0.0.1.", "①②⑦.0.0.1", "%31%32%37.0.0.1"],
  ...["[::ffff:127.0.0.1]", "[::127.0.0.1]", "[0:0:0:0:0:0:0:1]", "[::]", "169.254.43518"],
])("http://%s is refused for good, with no look-up and no connection", async (host) => {
  const { fetch, seen } = offline();
  await expect(fetch(`http://${host}/`)).rejects.toThrow(PermanentError);
  expect(seen).toEqual({ names: [], addresses: [] });
});

test("every hop of a redirect is checked", async () => {
  const { fetch, seen } = offline([[PUBLIC], [PUBLIC]]);
  const refused = fetch("http://a.example/?to=http://b.example/?to=http://169.254.169.254/");
  await expect(refused).rejects.toThrow("169.254.169.254:80: 169.254.169.254 is a link-local address");
  expect(seen).toEqual({ names: ["a.example", "b.example"], addresses: [PUBLIC, PUBLIC] });
});

test("a name that the context leaves out is not even looked up", async () => {
  const { fetch, seen } = offline([], { hosts: [{ name: "a.example" }] });
  await expect(fetch("http://stolen-data.b.example/")).rejects.toThrow("its context lists other hosts");
  expect(seen.names).toEqual([]);
});

test("a name's next address is tried when one is down, and the last failure can be retried", async () => {
  const { fetch, seen } = offline([["2606:2800:21f::1", PUBLIC], [PUBLIC]], { down: PUBLIC });
  expect((await fetch("http://a.example/")).status).toBe(200);
  expect(seen.addresses).toEqual([PUBLIC, "2606:2800:21f::1"]);
  await expect(fetch("http://a.example/")).rejects.toMatchObject({ name: "TypeError", cause: { message: "refused" } });
});

test.each(["file:///nothing", "data:,text", "ftp://a.example/", "a.example"])("%s is not fetched", async (url) => {
  await expect(offline().fetch(url)).rejects.toThrow("Give it one that starts with http:// or https://");
});

test.each(["file:///nothing", "data:,text"])("a redirect to %s is refused for good", async (url) => {
  await expect(offline([[PUBLIC]]).fetch(`http://a.example/?to=${url}`)).rejects.toThrow(PermanentError);
});
