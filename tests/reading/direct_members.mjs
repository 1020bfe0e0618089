// Print, as JSON, each member that a page module reads straight from what may be an element.

import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import * as ast from "typescript/ast";
import { API, SymbolFlags } from "typescript/sync";

const folder = resolve(process.argv[2]);
const api = new API({ cwd: folder });
const [{ program, checker }] = api.createSnapshot({ openProjects: [join(folder, "tsconfig.json")] }).getProjects();
const found = [];

// tracker.js runs in the page's world, and captures what it uses.
const isModule = (name) => name.endsWith(".js") && !name.startsWith("bundle") && name !== "tracker.js";
for (const file of readdirSync(folder, { recursive: true }).filter(isModule)) {
  const source = program.getSourceFile(join(folder, file));
  const [form, element] = ["HTMLFormElement", "Element"].map((name) =>
    checker.getDeclaredTypeOfSymbol(checker.resolveName(name, SymbolFlags.Interface, source)),
  );
  const isElement = (type) => checker.isTypeAssignableTo(type, element) || checker.isTypeAssignableTo(form, type);
  const note = (owner, member, place) => {
    if (owner.name?.text === "prototype") return;
    const type = checker.getNonNullableType(checker.getTypeAtLocation(owner));
    if (!(type.isUnionType() ? type.getTypes() : [type]).some(isElement)) return;
    const line = source.text.slice(0, place.getStart()).split("\n").length;
    found.push({ member, type: checker.typeToString(type), place: `${file}:${line}` });
  };
  const visit = (node) => {
    if (ast.isPropertyAccessExpression(node)) note(node.expression, node.name.text, node);
    else if (ast.isElementAccessExpression(node)) {
      const keys = checker.typeToString(checker.getTypeAtLocation(node.argumentExpression));
      for (const [, key] of keys.matchAll(/"(\w+)"/g)) note(node.expression, key, node);
    } else if (ast.isObjectBindingPattern(node))
      for (const each of node.elements) note(node, (each.propertyName ?? each.name).text, each);
    node.forEachChild(visit);
  };
  visit(source);
}
api.close();
console.log(JSON.stringify(found));
