/** In a JSON Schema: for each `pattern`, by its text, the words of a refusal. With zod, they are those of `.regex()`. */
export const PATTERN_ERRORS_KEYWORD = "x-pattern-errors";
