export const STANDARD_QUEUE = "standard";

export const SYSTEM_QUEUE = "system";
