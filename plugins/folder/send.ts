import { basename, dirname, join, relative, sep } from "node:path";
import { type ChannelHandle, type Destination, PermanentError } from "@millrace/sdk";
import { fileNameOf, placeFile } from "@millrace/sdk/folder";
import type { Sending } from "./options.ts";

export function open({ directory, name, ifDifferent, semaphore }: Sending, handle: ChannelHandle): Destination {
  const root = handle.path(directory, { write: true });

  function locate(inside: string): string {
    const path = join(root, inside);
    if (!handle.path(path, { write: true }).startsWith(join(root, sep))) {
      throw new PermanentError(`${JSON.stringify(inside)} leads out of ${JSON.stringify(directory)} by a link`);
    }
    return join(handle.path(dirname(path)), basename(path));
  }

  return {
    async send(delivery) {
      const placing = { key: delivery.key, ifDifferent, signal: handle.signal };
      const { path } = await placeFile(locate(fileNameOf(name, delivery.placeholders)), delivery.bytes(), placing);
      if (semaphore) await placeFile(path + semaphore, [], { ...placing, ifDifferent: "fail" });
      return { file: join(directory, relative(root, path)) };
    },
  };
}
