/** What XML 1.0 cannot hold, not even as a character reference. */
export const UNWRITABLE = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

const NAMED: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

export const reference = (character: string): string => NAMED[character] ?? `&#${character.codePointAt(0)};`;

export const escapeText = (text: string): string => text.replace(/[&<>\r]/g, reference);
export const escapeAttribute = (text: string): string => text.replace(/[&<>"\t\n\r]/g, reference);
