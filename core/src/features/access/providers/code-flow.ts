import type { Identity } from "@millrace/sdk/api";
import * as oidc from "openid-client";
import type { Definition } from "../../../kernel/definitions/kind.ts";
import type { Secrets } from "../../../kernel/secrets/secrets.ts";
import { hashOf } from "../hashed-secret.ts";
import type { ProviderSpec } from "./kind.ts";
import type { Claims } from "./role-rules.ts";

const TIMEOUT_SECONDS = 10;
/** Anyone can begin a sign-in, and must not be able to make the node flood the provider. */
const REDISCOVER_AFTER = 5000;

/** One sign-in. Its checks all follow from `secret`, which only the browser keeps, so any node can finish it. */
export interface Handshake {
  provider: Definition<ProviderSpec>;
  redirectUri: string;
  secret: string;
}

function checksOf({ provider, secret }: Handshake): Record<"state" | "nonce" | "verifier", string> {
  const derived = (use: string): string => hashOf(`${use} ${provider.name} ${secret}`);
  return { state: derived("state"), nonce: derived("nonce"), verifier: derived("verifier") };
}

/** OpenID Connect's authorization code flow, with PKCE. */
export class CodeFlow {
  readonly #secrets: Secrets;
  readonly #discovered = new WeakMap<ProviderSpec, { at: number; client: Promise<oidc.Configuration> }>();

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  /** Where to send the browser. */
  async begin(handshake: Handshake): Promise<string> {
    const { spec } = handshake.provider;
    const { state, nonce, verifier } = checksOf(handshake);
    return oidc.buildAuthorizationUrl(await this.#clientOf(spec), {
      redirect_uri: handshake.redirectUri,
      scope: [...new Set(["openid", ...spec.scopes])].join(" "),
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
      state,
      nonce,
    }).href;
  }

  /** `search` is the query with which the browser came back. */
  async finish(handshake: Handshake, search: string): Promise<{ identity: Identity; sources: Claims[] }> {
    const client = await this.#clientOf(handshake.provider.spec);
    const { state, nonce, verifier } = checksOf(handshake);
    const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
    const tokens = await oidc.authorizationCodeGrant(client, new URL(handshake.redirectUri + search), checks);
    // With a nonce to expect, an answer without an ID token has been refused.
    const claims = tokens.claims() as oidc.IDToken;
    const more = client.serverMetadata().userinfo_endpoint
      ? [await oidc.fetchUserInfo(client, tokens.access_token, claims.sub)]
      : [];
    return { identity: { issuer: claims.iss, subject: claims.sub }, sources: [claims, ...more] };
  }

  #clientOf(spec: ProviderSpec): Promise<oidc.Configuration> {
    const known = this.#discovered.get(spec);
    if (known && performance.now() - known.at < REDISCOVER_AFTER) return known.client;
    const client = this.#discover(spec);
    this.#discovered.set(spec, { at: performance.now(), client });
    return client;
  }

  async #discover({ issuer, clientId, clientSecret, clientAuth }: ProviderSpec): Promise<oidc.Configuration> {
    const url = new URL(issuer);
    const auth = clientAuth === "basic" ? oidc.ClientSecretBasic : oidc.ClientSecretPost;
    return oidc.discovery(url, clientId, undefined, auth(await this.#secrets.read(clientSecret.secret)), {
      timeout: TIMEOUT_SECONDS,
      execute: url.protocol === "http:" ? [oidc.allowInsecureRequests] : [],
    });
  }
}
