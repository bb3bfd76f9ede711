import type { Kernel } from "../../kernel/kernel.ts";
import { bearerOf } from "../../routing/bearer.ts";
import type { Gate } from "../../routing/gate.ts";
import type { Route } from "../../routing/route.ts";
import { auditRecorder } from "./audit/recorder.ts";
import { auditRoutes } from "./audit/routes.ts";
import type { AccessStore } from "./operations.ts";
import { tokenRoutes } from "./tokens/routes.ts";
import { TOKEN_PREFIX, Tokens } from "./tokens/tokens.ts";

/** Tokens with roles, and the audit. Whoever it does not know is left to the `inner` gate. */
export function createAccess(kernel: Kernel, inner: Gate): { gate: Gate; routes: Route[] } {
  const store = kernel.store as AccessStore;
  const tokens = new Tokens(kernel, store);
  const record = auditRecorder(kernel, store);
  return {
    gate: {
      identify(c) {
        const bearer = bearerOf(c);
        return bearer?.startsWith(TOKEN_PREFIX) ? tokens.identify(bearer, () => inner.identify(c)) : inner.identify(c);
      },
      record: (who, deed) => inner.record(who, deed).then(() => record(who, deed)),
    },
    routes: [...tokenRoutes(tokens), ...auditRoutes(store)],
  };
}
