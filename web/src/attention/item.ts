import type { Me } from "@millrace/sdk/api";
import type { Api } from "../api/client.ts";

/** Something that an operator should look at, with the way to where it is mended. */
export interface AttentionItem {
  /** `broken` is wrong now; `queued` may be meant, or may go wrong. */
  tone: "broken" | "queued";
  title: string;
  detail?: string;
  href?: string;
}

/** Asked every few seconds, for viewers too, so it should cost the node little. */
export type Finder = (api: Api, me: Me) => Promise<AttentionItem[]>;
