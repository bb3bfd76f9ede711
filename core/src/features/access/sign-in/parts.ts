import type { Gate } from "../../../routing/gate.ts";
import type { AccessStore } from "../operations.ts";
import type { Sessions } from "../sessions/sessions.ts";
import type { Site } from "../sessions/site.ts";
import type { Passwords } from "../users/password.ts";
import type { Users } from "../users/users.ts";
import type { AuditFailure } from "./failure-audit.ts";
import type { PasswordCheck } from "./password-check.ts";

/** What the routes for signing in are made of. */
export interface SignInParts {
  store: AccessStore;
  site: Site;
  sessions: Sessions;
  users: Users;
  passwords: Passwords;
  check: PasswordCheck;
  record: Gate["record"];
  auditFailure: AuditFailure;
}
