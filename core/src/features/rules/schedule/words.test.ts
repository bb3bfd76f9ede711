import { expect, test } from "vitest";
import { Schedule } from "./spec.ts";
import { inWords } from "./words.ts";

test.each([
  [
    { type: "daily", from: "8:00", to: "17:00", repeat: "30m", workingDays: true },
    "daily, 08:00–17:00 every 30 minutes, on working days",
    "denně, 08:00–17:00 každých 30 minut, v pracovní dny",
    "denne, 08:00–17:00 každých 30 minút, v pracovné dni",
  ],
  [
    { type: "monthly", weekdays: ["mon", "wed"], weeks: ["last"], months: [6], from: "8:00" },
    "last Monday and last Wednesday, June, yearly, 08:00",
    "poslední pondělí a poslední středa, červen, ročně, 08:00",
    "posledný pondelok a posledná streda, jún, ročne, 08:00",
  ],
  [
    { type: "monthly", businessDays: [-2], interval: 3, from: "18:00" },
    "second to last working day, every 3 months, 18:00",
    "od konce 2. pracovní den, každé 3 měsíce, 18:00",
    "od konca 2. pracovný deň, každé 3 mesiace, 18:00",
  ],
  [
    { type: "rrule", rule: "FREQ=MONTHLY;BYMONTHDAY=21;BYHOUR=9;BYMINUTE=0;COUNT=6" },
    "21st day, monthly, 09:00, 6 times",
    "21. den, měsíčně, 09:00, 6krát",
    "21. deň, mesačne, 09:00, 6-krát",
  ],
  [{ type: "cron", expression: "0 0 L-1W * *" }, "cron 0 0 L-1W * *", "cron 0 0 L-1W * *", "cron 0 0 L-1W * *"],
])("%j is put in English, Czech and Slovak", (schedule, ...words) => {
  expect(["en", "cs", "sk"].map((language) => inWords(Schedule.parse(schedule), language))).toEqual(words);
});
