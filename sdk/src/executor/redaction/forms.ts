/** A line or an encoding that is shorter than this would be found all over ordinary text. */
const SHORTEST = { line: 6, encoded: 4 };
/** `util.inspect` shows this many bytes of a Buffer. */
const INSPECTED_BYTES = 50;

export const jsonEscaped = (text: string): string => JSON.stringify(text).slice(1, -1);

/** The ways in which a value usually turns up in text. */
export function formsOf(value: string): string[] {
  const whole = [...new Set([value, value.trim()])].filter(Boolean);
  // Output comes line by line, and `util.inspect` and `console.group` put text of their own between lines.
  const lines = value
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter((line) => line.length >= SHORTEST.line);
  const encoded = whole
    .map((text) => Buffer.from(text))
    .flatMap((bytes) => [...inUrls(bytes.toString()), ...inBase64(bytes), ...asNumbers(bytes)])
    .filter((form) => form.length >= SHORTEST.encoded);
  return [...new Set([...[...new Set([...whole, ...lines])].flatMap(escaped), ...encoded])];
}

function escaped(text: string): string[] {
  const json = jsonEscaped(text);
  const inspected = text.replace(/[\\\p{Cc}]/gu, (character) => {
    const short = jsonEscaped(character);
    return short.length === 2 ? short : `\\x${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  });
  return [text, json, jsonEscaped(json), inspected, inspected.replaceAll("'", "\\'")];
}

/** Each part of a URL escapes other characters. */
function inUrls(text: string): string[] {
  const url = Object.assign(new URL("http://host"), { password: text, pathname: `/${text}`, search: `?${text}` });
  const inForm = new URLSearchParams({ "": text }).toString().slice(1);
  const forms = [encodeURIComponent(text), encodeURI(text), inForm, url.password];
  // A path is also tidied, and what is left of it then may be any common word.
  forms.push(...[url.pathname, url.search].map((part) => part.slice(1)).filter((part) => part.length >= text.length));
  return [...forms, ...forms.map((form) => form.replace(/%[\dA-F]{2}/g, (code) => code.toLowerCase()))];
}

/** After other bytes, as in a Basic header, a value has one of three encodings, whose ends mix with its neighbours. */
function inBase64(bytes: Buffer): string[] {
  const forms = [0, 1, 2].flatMap((before) => {
    const text = Buffer.concat([Buffer.alloc(before), bytes]).toString("base64");
    const start = Math.ceil((before * 4) / 3);
    const own = text.slice(start, Math.floor(((before + bytes.length) * 4) / 3));
    return own.length < SHORTEST.encoded && before > 0 ? [] : [own, text.slice(start)];
  });
  return forms.flatMap((form) => [form, form.replaceAll("+", "-").replaceAll("/", "_"), encodeURIComponent(form)]);
}

function asNumbers(bytes: Buffer): string[] {
  const hex = bytes.toString("hex");
  const spaced = hex.slice(0, 2 * INSPECTED_BYTES).replace(/..(?!$)/g, "$& ");
  return [hex, hex.toUpperCase(), spaced, bytes.join()];
}
