import { z } from "zod";
import { DEFINITION_NAME } from "../../kernel/definitions/kind.ts";
import { duration } from "../../kernel/duration.ts";
import { shortList } from "../../kernel/refusal.ts";
import { addressText } from "../mail/index.ts";

const ROOM = /^(\d{1,9}(?:\.\d+)?) ?(%|[KMGT]B)$/i;

/** In bytes, on a disk of `size` bytes. */
export function bytesOf(room: string, size: number): number {
  const [, number, unit] = ROOM.exec(room.toUpperCase()) as string[];
  return Number(number) * (unit === "%" ? size / 100 : 1024 ** (1 + "KMGT".indexOf(unit?.[0] as string)));
}

export function isWebhookUrl(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && /^https?:$/.test(url.protocol) && url.username + url.password === "";
}

const WEBHOOK = 'must be an http or https URL with no user in it, or {"secret": "<name>"} for a secret that holds one';

const AlertSettings = z.strictObject({
  to: z
    .union([addressText, shortList(addressText, 100)], "must be an address, or a list of up to 100")
    .optional()
    .describe("Who gets alerts by mail. It needs `smtp`"),
  webhook: z
    .union(
      [
        z.string().max(2000).refine(isWebhookUrl, WEBHOOK),
        z.strictObject({
          secret: z.string().regex(DEFINITION_NAME).describe("In place of the URL: a secret that holds it"),
        }),
      ],
      WEBHOOK,
    )
    .optional()
    .describe("Where alerts are posted as JSON"),
  lowDisk: z
    .string()
    .regex(ROOM, 'must be a size such as "500MB" or "2GB", or a share such as "10%"')
    .default("1GB")
    .describe("Less free space than this is an alert: a size, or a share such as `10%`"),
  unfinishedAfter: duration({ min: "1s" }).default("3d").describe("When the watchdog reports a job or a mail"),
});
export type AlertSettings = z.output<typeof AlertSettings>;

export const alertSettings = { alerts: AlertSettings.prefault({}).describe("Who gets alerts, and their thresholds") };
