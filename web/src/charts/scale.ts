/** The top of an axis whose half is a round number too. */
export function roundTop(highest: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(highest, 1)));
  return ([2, 4, 6, 8, 10].find((step) => step * power >= highest) as number) * power;
}

const SECONDS = [1, 2, 4, 10, 20, 60, 120, 240, 600, 1200, 3600, 7200, 14_400, 43_200, 86_400];

/** The same for milliseconds, which are round in seconds, minutes, hours and days. */
export function roundDuration(highest: number): number {
  const seconds = SECONDS.find((step) => step * 1000 >= highest);
  return seconds ? seconds * 1000 : roundTop(highest / 86_400_000) * 86_400_000;
}
