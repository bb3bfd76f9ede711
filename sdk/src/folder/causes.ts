const WORDS: Record<string, string> = {
  ENOENT: "it does not exist",
  ENOTDIR: "it is not a folder",
  EACCES: "this user lacks the permission",
  EPERM: "this user lacks the permission",
  EROFS: "its file system is read-only",
  ELOOP: "its links go round in a circle",
  ESTALE: "its network share has gone stale",
};

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export const causeOf = (error: unknown): string => WORDS[codeOf(error) ?? ""] ?? (error as Error).message;
