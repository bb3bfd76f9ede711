/** As the API shows an instant. Apart from `instant.ts`, since the store's thread has no use for zod. */
export const iso = (instant: number): string => new Date(instant).toISOString();

export const isoOrNull = (instant: number | null): string | null => (instant === null ? null : iso(instant));
