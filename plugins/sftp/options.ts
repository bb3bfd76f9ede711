import { reaches, secret, timespan, z } from "@millrace/sdk";
import { arrivalOptions, departureOptions } from "@millrace/sdk/folder";

const hostKey = z
  .string()
  .regex(
    /^\s*SHA256:[A-Za-z\d+/]{43}=?\s*$|(?:^|\s)(?:ssh|ecdsa)-\S+ AAAA[A-Za-z\d+/]+/,
    "must be a line that ssh-keyscan prints, or a fingerprint that starts with SHA256:",
  );

const server = {
  host: reaches("host").describe("The server's name or address"),
  port: z.int().min(1).max(65_535).default(22).describe("Its port"),
  hostKey: z
    .union([hostKey, z.array(hostKey).min(1)])
    .describe("The server's public key or its SHA256: fingerprint, or a list of them. Any other is refused"),
  user: z.string().min(1).describe("The account"),
  password: secret().optional().describe("Its password"),
  privateKey: secret().optional().describe("Its private key, as OpenSSH or PEM text"),
  passphrase: secret().optional().describe("Of that key"),
  directory: z.string().min(1).default(".").describe("On the server. A relative one starts where the account does"),
  timeout: timespan().prefault("30s").describe("How long the server may be silent"),
};
export type Server = z.infer<z.ZodObject<typeof server>>;

export const receiving = z.strictObject({
  ...server,
  ...arrivalOptions,
  moveTo: z
    .string()
    .min(1)
    .optional()
    .describe("A folder on the server for what has been backed up. Absent: it is deleted"),
});
export type Receiving = z.infer<typeof receiving>;

export const sending = z.strictObject({ ...server, ...departureOptions });
export type Sending = z.infer<typeof sending>;
