/** The plugins that every node has. A node reads only this list; their code is imported in job threads. */
export const BUNDLED_NAMES = ["core", "formats"] as const;
