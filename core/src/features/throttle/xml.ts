import { SaxesParser } from "saxes";
import { parseOrRefuse } from "../../kernel/refusal.ts";
import { DEFAULTS, Given } from "./settings.ts";

const NAMES = new Map(Object.keys(DEFAULTS).map((name) => [name.toLowerCase(), name as keyof Given]));

function typed(name: keyof Given, text: string): unknown {
  if (typeof DEFAULTS[name] === "number") return /^\d+(\.\d+)?$/.test(text) ? Number(text) : text;
  return /^(true|false)$/i.test(text) ? text.toLowerCase() === "true" : text;
}

/** Reads Lobster_data's throttle.xml. Its DOCTYPE is passed over, and so are the settings that only they have. */
export function readThrottleXml(text: string): { given: Given; unknown: string[] } {
  const values: Record<string, unknown> = {};
  const unknown: string[] = [];
  const open: string[] = [];
  let content = "";
  const parser = new SaxesParser();
  parser.on("opentag", ({ name }) => {
    if (open.length === 0 && name !== "Configure") throw new Error(`its root is <${name}>, and must be <Configure>`);
    open.push(name);
    content = "";
  });
  for (const event of ["text", "cdata"] as const)
    parser.on(event, (more) => {
      content += more;
    });
  parser.on("closetag", ({ name, attributes }) => {
    open.pop();
    if (name !== "Set" || open.length !== 1) return;
    const setting = NAMES.get(attributes.name?.toLowerCase() ?? "");
    if (setting) values[setting] = typed(setting, content.trim());
    else unknown.push(attributes.name ?? "");
  });
  // Editors leave a byte-order mark or empty lines before the declaration.
  parser.write(text.slice(Math.max(0, text.indexOf("<")))).close();
  return { given: parseOrRefuse(Given, values), unknown };
}
