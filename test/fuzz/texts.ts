import fc from "fast-check";

/** FUZZ_SEED and FUZZ_RUNS look further than the suite does. */
export const seeded = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 1500) };

const ODD = ["\0", "\n", "\r", "\t", " ", "\u00a0", "\u2028", "\ud800", "é", "😀", "\\", '"', "%", "__proto__"];

/** Texts that come near a grammar: its pieces in any order, and its examples with pieces put in and cut out. */
export function textsNear(examples, pieces) {
  const piece = fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 5 }, fc.constantFrom(...ODD));
  const edit = fc.tuple(fc.nat(), fc.nat(4), fc.option(piece, { nil: "" }));
  const apply = (text, [place, cut, put]) => {
    const at = place % (text.length + 1);
    return text.slice(0, at) + put + text.slice(at + cut);
  };
  return fc.oneof(
    fc.array(piece, { maxLength: 12 }).map((some) => some.join("")),
    fc
      .tuple(fc.constantFrom(...examples), fc.array(edit, { maxLength: 3 }))
      .map(([text, edits]) => edits.reduce(apply, text)),
  );
}

/** A run of each piece: alone, before what spoils it, and inside an example. Quadratic time on these takes minutes. */
export function* longTexts([example], pieces, length) {
  for (const piece of [...pieces, " ", "\n"]) {
    const run = piece.repeat(length / piece.length);
    const middle = example.length >> 1;
    yield* [run, `${run}\0x`, example.slice(0, middle) + run + example.slice(middle), `${example}${run}\0x`];
  }
}

/** Gives `check` texts of both sorts. */
export function fuzz({ examples, pieces, length = 500_000 }, check) {
  fc.assert(
    fc.property(textsNear(examples, pieces), (text) => void check(text)),
    { ...seeded, examples: examples.map((text) => [text]) },
  );
  for (const text of longTexts(examples, pieces, length)) check(text);
}

/** `{value}` or `{error}`. */
export function attempt(work) {
  try {
    return { value: work() };
  } catch (error) {
    return { error };
  }
}
