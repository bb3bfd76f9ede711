import { PermanentError, RetryLater } from "@millrace/sdk";
import { channelConformance, sendWith } from "@millrace/sdk/testing";
import { checkWebhook } from "@millrace/sdk/webhooks";
import { expect, test } from "vitest";
import { startPartner } from "../../test/support/partner.ts";
import { retryAfter } from "./failure.ts";
import plugin from "./index.ts";

const { http } = plugin.channels;
const failureOf = (options, content = "1") => sendWith(http, content, options).catch((error) => error);
const oauth2 = ({ url }, more = {}) => ({
  type: "oauth2",
  tokenUrl: url,
  clientId: "us:1",
  clientSecret: "s&t",
  ...more,
});
const startIssuer = (seconds) =>
  startPartner((_, number) => ({ body: JSON.stringify({ access_token: `t${number}`, expires_in: seconds }) }));

const checks = channelConformance(http, {
  async destination() {
    const { url, requests } = await startPartner();
    const received = () => [
      ...new Map(requests.map(({ headers, body }) => [headers["idempotency-key"], body])).values(),
    ];
    return { options: { url }, received };
  },
});
for (const { name, run } of checks) test(name, run);

test("a request has its method, length, type and headers, and data stays data in it", async () => {
  const { url, requests } = await startPartner(() => ({ status: 201 }));
  const options = {
    url: `${url}/in/{name}`,
    method: "PUT",
    headers: { "X-File": "{name}" },
    secretHeaders: { "X-Key": "k\n" },
    auth: { type: "basic", user: "jü", password: "p:w" },
  };
  const settings = { key: "k1", contentType: "text/csv", placeholders: { name: "../a\r\nX-Evil: 1" } };
  expect(await sendWith(http, "é", options, settings)).toEqual({ status: 201 });
  expect(requests).toMatchObject([{ method: "PUT", url: "/in/..%2Fa%0D%0AX-Evil%3A%201", body: "é" }]);
  expect(requests[0].headers).toMatchObject({
    "content-length": "2",
    "content-type": "text/csv",
    "idempotency-key": "k1",
    "x-file": "../a  X-Evil: 1",
    "x-key": "k",
    authorization: `Basic ${Buffer.from("jü:p:w").toString("base64")}`,
  });
});

test.for(["standard-webhooks", "github"])("a body that is signed for %s passes its check", async (scheme) => {
  const { url, requests } = await startPartner();
  const sign = { scheme, secret: btoa("a shared secret") };
  await sendWith(http, "signed", { url, sign }, { key: "k1" });
  const check = checkWebhook(sign, new Headers(requests[0].headers), Date.now());
  check.update(Buffer.from(requests[0].body));
  check.end();
  expect(check.id).toBe("k1");
});

test.for([
  [400, "PermanentError"],
  [401, "PermanentError"],
  [404, "PermanentError"],
  [408, "Error"],
  [429, "Error"],
  [503, "Error"],
])("the status %i is a %s that quotes the answer, without the token or the query", async ([status, name]) => {
  const { url } = await startPartner(({ headers }) => ({ status, body: `no\n${headers.authorization}` }));
  const failure = await failureOf({ url: `${url}/in?key=1`, auth: { type: "bearer", token: "tok" } });
  expect(failure).toMatchObject({ name, message: `POST ${url}/in answered ${status}: no Bearer [secret]` });
});

test("Retry-After holds the retry back, in seconds or until a date by the server's clock", async () => {
  const { url } = await startPartner(() => ({ status: 429, headers: { "retry-after": "7" } }));
  const failure = await failureOf({ url });
  expect([failure instanceof RetryLater, failure.milliseconds]).toEqual([true, 7000]);
  const headers = { "retry-after": "Tue, 05 Jan 2027 09:31:00 GMT", date: "Tue, 05 Jan 2027 09:30:00 GMT" };
  expect(retryAfter(new Headers(headers), 0)).toBe(60_000);
  expect(retryAfter(new Headers({ "retry-after": "-1" }), 0)).toBeUndefined();
});

test("a server that does not answer is given up, for a retry", async () => {
  const { url } = await startPartner(() => new Promise(() => {}));
  expect(await failureOf({ url, timeout: "50ms" })).toMatchObject({
    name: "Error",
    message: expect.stringContaining("timed out"),
  });
});

test("credentials follow a redirect within their origin, and never beyond it", async () => {
  const other = await startPartner();
  const { url, requests } = await startPartner((request) => ({
    status: 307,
    headers: { location: request.url === "/" ? "/moved" : other.url },
  }));
  const credentials = {
    auth: { type: "bearer", token: "tok" },
    secretHeaders: { "x-key": "sec" },
    headers: { "x-plain": "sec" },
  };
  await sendWith(http, "data", { url, ...credentials, sign: { scheme: "github", secret: "s" } });
  expect(requests[1]).toMatchObject({ url: "/moved", headers: { authorization: "Bearer tok", "x-key": "sec" } });
  expect(other.requests).toMatchObject([{ method: "POST", body: "data" }]);
  expect(Object.keys(other.requests[0].headers).filter((name) => /^(?:authorization|x-)/.test(name))).toEqual([]);
});

test.for([302, 303, 307])(
  "a redirect by %i that would drop the body, or never ends, breaks the job",
  async (status) => {
    const { url } = await startPartner(() => ({ status, headers: { location: "/login" } }));
    const failure = await failureOf({ url });
    expect(failure).toBeInstanceOf(PermanentError);
    expect(failure.message).toContain("a redirect to /login");
  },
);

test("a large body arrives, and is not redirected", async () => {
  const { url, requests } = await startPartner((request) =>
    request.url === "/" ? {} : { status: 307, headers: { location: "/" } },
  );
  const large = "x".repeat(9 * 2 ** 20);
  await sendWith(http, large, { url });
  expect(requests[0].body.length).toBe(large.length);
  expect((await failureOf({ url: `${url}/old` }, large)).message).toContain("Give the final URL");
});

test("an OAuth2 token is shared until it is refused, and is then renewed once", async () => {
  const issuer = await startIssuer(3600);
  let good = "Bearer t1";
  const { url } = await startPartner(({ headers }) => ({ status: headers.authorization === good ? 200 : 401 }));
  const options = { url, auth: oauth2(issuer, { scope: "a b" }) };
  await Promise.all([1, 2, 3].map(() => sendWith(http, "1", options)));
  expect(issuer.requests).toMatchObject([
    { body: "grant_type=client_credentials&scope=a+b", headers: { authorization: `Basic ${btoa("us%3A1:s%26t")}` } },
  ]);
  good = "Bearer t2";
  await sendWith(http, "1", options);
  good = "none";
  expect(await failureOf(options)).toBeInstanceOf(PermanentError);
  expect(issuer.requests).toHaveLength(3);
});

test("a token that has run out is not used, and a refusal of the credentials says so", async () => {
  const [issuer, { url, requests }] = [await startIssuer(0), await startPartner()];
  for (const text of ["1", "2"]) await sendWith(http, text, { url, auth: oauth2(issuer, { credentialsIn: "body" }) });
  expect(requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer t1", "Bearer t2"]);
  expect(issuer.requests[0].body).toContain("client_id=us%3A1&client_secret=s%26t");
  const refusing = await startPartner(() => ({ status: 400, body: '{"error":"invalid_client"}' }));
  expect((await failureOf({ url, auth: oauth2(refusing) })).message).toMatch(/^the token request .*invalid_client/);
});
