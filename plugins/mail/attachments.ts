import type { NamePattern } from "@millrace/sdk/folder";
import type { MessageStructureObject } from "imapflow";

export interface Part {
  /** As IMAP numbers it. Absent: the whole mail. */
  part?: string;
  name?: string;
  contentType: string;
  charset?: string;
}

const SIGNATURE = /^application\/(?:x-)?(?:pkcs7|pgp)-signature$/;

/** The attachments of a mail, and of those that it forwards. Without a pattern, logos and signatures do not count. */
export function attachmentsOf(node: MessageStructureObject, pattern?: NamePattern): Part[] {
  const { type, childNodes = [], disposition, dispositionParameters, parameters } = node;
  if (type.startsWith("multipart/") || childNodes[0]?.type.startsWith("multipart/")) {
    return childNodes.flatMap((child) => attachmentsOf(child, pattern));
  }
  // Some mail programs send the file's whole path.
  const name = (dispositionParameters?.filename ?? parameters?.name)?.split(/[/\\]/).at(-1) || undefined;
  const ornament = SIGNATURE.test(type) || (type.startsWith("image/") && node.id && disposition !== "attachment");
  const counts = pattern ? name && pattern.match(name) : (name || disposition === "attachment") && !ornament;
  // Mail programs label any text so, whatever its bytes are.
  const charset = parameters?.charset?.toLowerCase() === "us-ascii" ? undefined : parameters?.charset;
  return counts ? [{ part: node.part ?? "1", name, contentType: type, charset }] : [];
}
