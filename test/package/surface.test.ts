import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { checkout } from "../support/runtime.ts";

const sdk = join(checkout, "sdk");
const entries = Object.entries(JSON.parse(readFileSync(join(sdk, "package.json"), "utf8")).exports).map(
  ([path, { types }]) => ({ name: join("@millrace/sdk", path), file: join(sdk, types) }),
);
const program = ts.createProgram(
  entries.map(({ file }) => file),
  { module: ts.ModuleKind.NodeNext, strict: true, types: ["node"] },
);
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true });
const EXPANDED = ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.InTypeAlias;

const behind = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
const isOfSdk = (node) =>
  node.getSourceFile().fileName.startsWith(join(sdk, "dist")) &&
  (ts.isSourceFile(node.parent) || ts.isVariableDeclaration(node));

/** The compiler lists a union as it first met the members, which changes with unrelated code. */
const inOrder = (type) => type.replace(/"[^"]*"( \| "[^"]*")+/g, (union) => union.split(" | ").sort().join(" | "));

/** A schema's own type is pages long, and the type that is inferred from it says the same. */
function textOf(declaration, reach) {
  const text = printer.printNode(ts.EmitHint.Unspecified, declaration, declaration.getSourceFile());
  const name = declaration.name?.text;
  if (ts.isVariableDeclaration(declaration) && /^\S+ z\.Zod/.test(text)) return `const ${name}: a zod schema`;
  if (ts.isTypeAliasDeclaration(declaration) && /= z\.(infer|input|output)</.test(text))
    return `type ${name} = ${inOrder(checker.typeToString(checker.getTypeAtLocation(declaration), undefined, EXPANDED))}`;
  ts.forEachChild(declaration, function visit(node) {
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    if (symbol) reach(behind(symbol));
    ts.forEachChild(node, visit);
  });
  return ts.isVariableDeclaration(declaration) ? `const ${text}` : text.replace(/^declare /, "");
}

/** Each entry's exports, and then the declarations of all that those are made of. */
function surface() {
  const reached = new Set();
  const lists = entries.map(({ name, file }) => {
    const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
    for (const symbol of exported) reached.add(behind(symbol));
    return [name, ...exported.map((symbol) => `  ${symbol.name}`).sort()].join("\n");
  });
  const texts = [];
  for (const { name, declarations = [] } of reached) {
    const own = declarations.filter((each) => each.parent && isOfSdk(each));
    if (own.length > 0)
      texts.push(`${name}\0${own.map((each) => textOf(each, (symbol) => reached.add(symbol))).join("\n")}`);
  }
  return `${[...lists, ...texts.sort().map((text) => text.split("\0")[1])].join("\n\n")}\n`;
}

test("the built SDK exports what sdk/surface.txt says; after a change that is meant, run this with --update", async () => {
  await expect(surface()).toMatchFileSnapshot(join(sdk, "surface.txt"));
});
