/** Which users a sync has made. The API does not know, so the plugin's state does. */
import type { PluginState } from "@millrace/sdk";
import type { UserView } from "@millrace/sdk/api";

export interface Made {
  owner: string;
  dn: string;
  /** The user's. It tells this one from a later namesake. */
  createdAt?: string;
  /** In place of that, from just before the request until its answer has been noted. */
  askedAt?: number;
  /** By the sync. */
  disabled?: true;
}

/** How far a user's making may lie from the request for it, with two nodes' clocks in between. */
const LEEWAY = 60_000;

export class Ledger {
  constructor(
    private readonly state: PluginState,
    private readonly owner: string,
  ) {}

  async find({ name, createdAt, hasPassword }: UserView): Promise<Made | undefined> {
    const made = await this.state.get<Made>(name);
    if (made?.owner !== this.owner) return undefined;
    if (made.askedAt === undefined) return made.createdAt === createdAt ? made : undefined;
    // A cycle was cut short between the request and the note.
    if (hasPassword || Math.abs(Date.parse(createdAt) - made.askedAt) > LEEWAY) return undefined;
    return this.note(name, { dn: made.dn, createdAt });
  }

  async note(name: string, facts: Omit<Made, "owner">): Promise<Made> {
    const made = { owner: this.owner, ...facts };
    await this.state.set(name, made);
    return made;
  }

  forget(name: string): Promise<void> {
    return this.state.delete(name);
  }
}
