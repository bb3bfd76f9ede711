import { isFields } from "@millrace/sdk/json";

/** The mail server as other programs' settings name it. */

const SCHEMES: Record<string, object> = { "smtp:": {}, "smtps:": { secure: true } };

/** Undefined unless it is an SMTP URL with no path and no query. */
function fieldsOfUrl(text: unknown): object | undefined {
  const url = typeof text === "string" ? URL.parse(text) : null;
  if (!url || !SCHEMES[url.protocol] || url.pathname.length > 1 || url.search || url.hash) return undefined;
  try {
    return {
      ...SCHEMES[url.protocol],
      host: url.hostname.replace(/^\[|\]$/g, ""),
      ...(url.port && { port: Number(url.port) }),
      ...(url.username && { user: decodeURIComponent(url.username) }),
      ...(url.password && { password: decodeURIComponent(url.password) }),
    };
  } catch {
    // A percent sign that begins no escape.
    return undefined;
  }
}

/** Each gives our fields, or nothing for a value that it cannot be sure of. */
const OTHER_NAMES: Record<string, (value: unknown) => object | undefined> = {
  url: fieldsOfUrl,
  auth: (value) => (typeof value === "object" && value !== null ? respelled(value) : undefined),
  username: (user) => ({ user }),
  pass: (password) => ({ password }),
  requireTLS: (value) => (value === true ? { starttls: true } : value === false ? {} : undefined),
  ignoreTLS: (value) => (value === true ? { starttls: false } : value === false ? {} : undefined),
  tls: (value) => (value === false ? { starttls: false } : undefined),
};

/** A field that would contradict another stays as it is, for the schema to refuse. */
function respelled(given: object): object {
  const fields: Record<string, unknown> = { ...given };
  for (const [name, translate] of Object.entries(OTHER_NAMES)) {
    const ours = name in fields ? translate(fields[name]) : undefined;
    if (!ours || Object.entries(ours).some(([key, value]) => key in fields && fields[key] !== value)) continue;
    delete fields[name];
    Object.assign(fields, ours);
  }
  return fields;
}

/** A text becomes `url`, so that no error repeats the password in it. */
export function inOurSpelling(given: unknown): unknown {
  if (typeof given === "string") return respelled({ url: given });
  return isFields(given) ? respelled(given) : given;
}
