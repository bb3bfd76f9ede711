import { reaches, z } from "@millrace/sdk";
import { arrivalOptions, departureOptions } from "@millrace/sdk/folder";

export const receiving = z.strictObject({
  directory: reaches("path").describe("The folder to take files from. Each is deleted once it has been backed up"),
  ...arrivalOptions,
  copyTo: reaches("path").optional().describe("A folder that gets a copy of each file before it is deleted"),
});
export type Receiving = z.infer<typeof receiving>;

export const sending = z.strictObject({
  directory: reaches("path").describe("The folder to write to. It is made if need be"),
  ...departureOptions,
});
export type Sending = z.infer<typeof sending>;
