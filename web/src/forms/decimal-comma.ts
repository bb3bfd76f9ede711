const WITH_COMMA = /^-?\d+,\d+$/;
const MAY_BE_THOUSANDS = /^-?[1-9]\d{0,2},\d{3}$/;

/** `3,5` as `3.5`. `1,250` has two readings, so it stays as it is, like all other text. */
export function withDecimalPoint(typed: string): string {
  const text = typed.trim();
  return WITH_COMMA.test(text) && !MAY_BE_THOUSANDS.test(text) ? text.replace(",", ".") : text;
}
