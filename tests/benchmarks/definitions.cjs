// Print the definitions that the TypeScript compiler sees in the files named on standard input.
const fs = require("fs");
const ts = require(process.argv[2]);

const DECLARATIONS = [
  ts.isFunctionDeclaration, ts.isClassDeclaration, ts.isInterfaceDeclaration, ts.isTypeAliasDeclaration,
  ts.isEnumDeclaration, ts.isModuleDeclaration, ts.isMethodDeclaration, ts.isMethodSignature,
  ts.isConstructorDeclaration, ts.isAccessor,
];

function isDefinition(node) {
  if (DECLARATIONS.some((is) => is(node))) return true;
  if (!ts.isVariableDeclaration(node) && !ts.isPropertyDeclaration(node)) return false;
  const value = node.initializer;
  if (value && (ts.isArrowFunction(value) || ts.isFunctionExpression(value))) return true;
  if (value && ts.isCallExpression(value) && value.expression.getText() === "require") return false; // an import
  const topLevel = ts.isVariableStatement(node.parent.parent) && ts.isSourceFile(node.parent.parent.parent);
  return topLevel && ts.isIdentifier(node.name);
}

const found = [];
for (const path of JSON.parse(fs.readFileSync(0, "utf8"))) {
  const file = ts.createSourceFile(path, fs.readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true);
  const line = (offset) => file.getLineAndCharacterOfPosition(offset).line + 1;
  (function visit(node) {
    if (isDefinition(node)) {
      const unnamed = ts.isConstructorDeclaration(node) ? "constructor" : "default";
      const name = node.name ? node.name.text ?? node.name.getText() : unnamed;
      found.push([path, name, line((node.name ?? node).getStart()), line(node.end)]);
    }
    ts.forEachChild(node, visit);
  })(file);
}
console.log(JSON.stringify(found));
