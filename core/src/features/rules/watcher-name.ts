/** The name under which the rules' jobs are watched, and their changes announced. */
export const RULES = "rules";
