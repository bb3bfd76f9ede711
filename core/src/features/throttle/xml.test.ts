import { expect, test } from "vitest";
import { readThrottleXml } from "./xml.ts";

const FILE = `<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE Configure PUBLIC "-//Example//DTD Configure//EN" "http://dtd.invalid/configure.dtd">
<Configure class="Throttle">
  <!-- Gr\xf6\xdfe <Set name="limit" type="int">1</Set> -->
  <Set name="limit" type="int"> 90 </Set>
  <Set name="onByDefault" type="boolean">true</Set>
  <Set name="theirOwn">x</Set>
  <Call name="other"><Set name="duration">1</Set></Call>
</Configure>`;

test.each([
  ["as it is", FILE],
  ["with CRLF", FILE.replaceAll("\n", "\r\n")],
  ["with a byte-order mark and an empty line", `\xef\xbb\xbf\n${FILE}`],
  ["in other letter case", FILE.replace("onByDefault", "OnByDefault").replace("true", "TRUE")],
])("the file is read %s", (_how, text) => {
  expect(readThrottleXml(text)).toEqual({ given: { limit: 90, onByDefault: true }, unknown: ["theirOwn"] });
});

test.each([
  [FILE.replace(" 90 ", "ninety"), 'limit: must be a number, not "ninety"'],
  [FILE.replace(" 90 ", "900"), "limit: must be at most 100"],
  [FILE.slice(0, -5), "unclosed tag"],
  ["<Settings/>", "must be <Configure>"],
  ['<!DOCTYPE Configure [<!ENTITY e SYSTEM "other.xml">]><Configure><Set name="limit">&e;</Set></Configure>', "entity"],
])("a faulty file is refused with its cause", (text, cause) => {
  expect(() => readThrottleXml(text)).toThrow(cause);
});
