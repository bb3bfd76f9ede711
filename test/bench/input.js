/** A job's input: 100 bytes as JSON. */
export const input = (n) => ({ id: String(n).padStart(10, "0"), text: "m".repeat(71) });

/** Milliseconds on the system's monotonic clock, which all processes and threads share. */
export const clock = () => Number(process.hrtime.bigint()) / 1e6;
