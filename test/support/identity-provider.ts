import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

export const CLIENT = { clientId: "millrace", clientSecret: "known-to-the-provider & the node" };

/**
 * A real OpenID Connect provider on loopback, which demands PKCE. Whoever comes is signed in as `provider.person`,
 * a set of claims, without being asked.
 */
export async function startProvider(redirectUris, cleanUp, hostname = "127.0.0.1") {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  cleanUp(() => void server.close().closeAllConnections());
  const own = { issuer: `http://${hostname}:${server.address().port}`, person: undefined };
  const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
  const provider = new Provider(own.issuer, {
    clients: [{ client_id: CLIENT.clientId, client_secret: CLIENT.clientSecret, redirect_uris: redirectUris }],
    jwks: { keys: [key] },
    cookies: { keys: ["for the provider's own cookies"] },
    pkce: { required: () => true },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    claims: { openid: ["sub"], profile: ["preferred_username", "groups"], email: ["email", "email_verified"] },
    findAccount: (_context, accountId) => ({ accountId, claims: () => own.person }),
  });
  const answer = provider.callback();
  server.on("request", async (request, response) => {
    if (!request.url.startsWith("/interaction/")) return answer(request, response);
    const accountId = own.person.sub;
    const grant = new provider.Grant({ accountId, clientId: CLIENT.clientId });
    grant.addOIDCScope("openid profile email");
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  });
  return own;
}
