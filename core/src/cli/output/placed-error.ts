import type { PluginView } from "@millrace/sdk/api";
import { hanging } from "./terminal.ts";

export const placedError = ({ file, line, message }: NonNullable<PluginView["error"]>): string =>
  hanging(`${file}${line === null ? "" : `:${line}`}: ${message}`);
