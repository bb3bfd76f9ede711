/** An escape that JSON, and YAML between double quotes, read back as the same character. */
export const escapeCharacter = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
