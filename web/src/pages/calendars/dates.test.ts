import fc from "fast-check";
import { expect, test } from "vitest";
import { addDays } from "../../i18n/days.ts";
import { rangesIn, withDays } from "./dates.ts";

const DAYS = Array.from({ length: 40 }, (_, index) => addDays("2028-02-10", index));
const range = fc.tuple(fc.constantFrom(...DAYS), fc.constantFrom(...DAYS)).map((ends) => ends.sort());
const within = ([first, last], day) => first <= day && day <= last;

test("putting days in or taking them out changes those days and no others, however the ranges overlap", () => {
  const property = fc.property(fc.array(range), range, fc.boolean(), (ranges, changed, off) => {
    const dates = ranges.map(([from, to]) => (from === to ? from : { from, to }));
    const after = rangesIn(withDays(dates, changed, off));
    expect(DAYS.filter((day) => after.some((each) => within(each, day)))).toEqual(
      DAYS.filter((day) => (within(changed, day) ? off : ranges.some((each) => within(each, day)))),
    );
  });
  fc.assert(property, { seed: 9 });
});

test("a day taken out of a range splits it, and entries that cannot be read stay", () => {
  const dates = ["24.12.2027", "2027-02-30", { from: "2027-07-01", to: "2027-07-05" }, null];
  expect(withDays(dates, ["2027-07-02", "2027-07-02"], false)).toEqual([
    "24.12.2027",
    "2027-02-30",
    "2027-07-01",
    { from: "2027-07-03", to: "2027-07-05" },
    null,
  ]);
});
