import type { SignInChoices } from "@millrace/sdk/api";
import type { Command } from "commander";
import { Client } from "./client/client.ts";
import { type ClientOptions, clientCommand } from "./client/options.ts";
import { print, printJson } from "./output/terminal.ts";

export function registerSignIn(program: Command): void {
  clientCommand(program, "sign-in")
    .description("print the link that signs a browser in")
    .action(async (options: ClientOptions) => {
      const client = new Client(options);
      // Only to learn that the node answers, and takes the token.
      await client.get("/me");
      const { publicUrl } = await client.get<SignInChoices>("/sign-in");
      const link = `${publicUrl ?? client.address.url}/#token=${encodeURIComponent(client.address.token)}`;
      if (options.json) printJson({ link });
      else print(link);
    });
}
