/** The plugins that every node has. A node reads only this list; their code is imported in job threads. */
export const BUNDLED_NAMES = ["core", "formats", "folder", "http", "mail", "mqtt", "sftp", "shell", "sql"] as const;
