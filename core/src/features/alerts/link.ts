/** `linkTo("jobs", 7)` is the web page's route `#/jobs/7`, and `linkTo("jobs", {state: "broken"})` that of a list. */
export function linkTo(...parts: (string | number | Record<string, string>)[]): string {
  const path = parts.filter((part) => typeof part !== "object").map(encodeURIComponent);
  const query = new URLSearchParams(parts.find((part) => typeof part === "object"));
  return `#/${path.join("/")}${query.size > 0 ? `?${query}` : ""}`;
}
