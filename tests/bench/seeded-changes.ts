import { parse } from "../../extensions/pi-brain/core/intent/typescript/compiler.ts";
import { descendantsOf, ts } from "../../extensions/pi-brain/core/intent/typescript/syntax.ts";

// Changes to what a server's code promises, found by syntax alone and with no help from the reader that must notice them.

const has = (node, kind) => node.modifiers?.some((modifier) => modifier.kind === kind);
const isExported = (node) => has(node, ts.SyntaxKind.ExportKeyword);
const isHidden = (node) => ["Private", "Protected", "Static"].some((word) => has(node, ts.SyntaxKind[`${word}Keyword`]));
const decorators = (node) => (ts.getDecorators(node) ?? []).map((decorator) => decorator.getText()).join();
const other = (type) => (/^boolean\b/.test(type.getText()) ? "number" : "boolean");
const replace = (what, node, text) => ({ what, start: node.getStart(), end: node.end, text });
const insert = (what, offset, text) => ({ what, start: offset, end: offset, text });
const OTHER_METHOD = { get: "put", put: "patch", post: "patch", patch: "put", delete: "patch" };

/** Without a field that it declares anew, a class may inherit the very same one. That is no change. */
const mayInherit = ({ name, parent }, read) =>
  (parent.heritageClauses ?? [])
    .flatMap((clause) => descendantsOf(clause).filter(ts.isIdentifier))
    .some(({ text }) => read(text).some((base) => new RegExp(`\\b${name.getText()}[?!]?:`).test(base)));

function ofField(node, read) {
  if (!node.type || isHidden(node) || ts.isFunctionTypeNode(node.type)) return [];
  return [
    replace("field's type", node.type, other(node.type)),
    replace("field renamed", node.name, "renamedField"),
    !mayInherit(node, read) && replace("field removed", node, ""),
    !/null|any|unknown/.test(node.type.getText()) && insert("field made nullable", node.type.end, " | null"),
    ts.isPropertySignature(node) && insert("index signature added", node.getStart(), "[key: string]: unknown;\n"),
    insert("field added", node.getStart(), "addedField?: string;\n"),
    node.questionToken
      ? replace("field made required", node.questionToken, "")
      : !node.exclamationToken && insert("field made optional", node.name.end, "?"),
  ];
}

function ofFunction(name, { parameters, type, body }) {
  // What a function that declares routes promises is those routes.
  if (
    body &&
    descendantsOf(body).some(
      (node) => ts.isCallExpression(node) && /\.openapi$/.test(node.expression.getText()) && node.arguments.length > 1,
    )
  )
    return [];
  const [first, second] = parameters;
  const last = parameters.at(-1);
  return [
    replace("function renamed", name, "renamedFunction"),
    ...parameters.map((each) => each.type && replace("parameter's type", each.type, other(each.type))),
    last && !last.dotDotDotToken && insert("parameter added", last.end, ", added?: string"),
    last && { what: "parameter removed", start: last.getStart(), end: parameters.end, text: "" },
    second && {
      what: "parameters swapped",
      start: first.getStart(),
      end: second.end,
      text: `${second.getText()}, ${first.getText()}`,
    },
    type && replace("result's type", type, "Promise<symbol>"),
    ...[type, ...parameters.map((each) => each.type)].map(
      (each) => each?.typeArguments && replace("type's argument", each.typeArguments[0], "symbol"),
    ),
  ];
}

/** The fields of an object that a schema or a table is built from. */
function ofSchema(call) {
  if (!/(?:\bobject|Table)$/i.test(call.expression.getText())) return [];
  const fields = call.arguments.find(ts.isObjectLiteralExpression)?.properties.filter(ts.isPropertyAssignment) ?? [];
  return fields.flatMap((field) => {
    const text = field.initializer.getText();
    const edit = (what, from, to) => from.test(text) && replace(what, field.initializer, text.replace(from, to));
    return [
      replace("schema's field renamed", field.name, "renamedField"),
      insert("schema's field added", field.getStart(), `addedField: ${text},\n`),
      edit("schema's type", /^(z\.|Type\.)([sS])tring\(/, (_, lead, first) => `${lead}${first === "s" ? "boolean" : "Boolean"}(`),
      edit("schema's type", /^string\(\)/, "object({})"),
      edit("schema's field made required", /\.optional\(\)(?![\s\S]*(?:default|\}))/, ""),
      edit("schema's field made nullable", /^z\s*\.(?:string|number|boolean)\(\)$/, "$&.nullable()"),
      edit("schema's enum", /^(z\s*\.enum\(\[)/, '$1"added", '),
      edit("schema's default", /(\.(?:default|prefault)\()(true|false)/, (_, lead, value) => lead + (value !== "true")),
      !text.includes("primaryKey") && edit("column made nullable", /\.notNull\(\)/, ""),
      edit("schema's bound", /\b(min|max|minLength|maxLength)\((\d+)/, (_, name, value) => `${name}(${Number(value) + 1}`),
    ];
  });
}

function ofRoute(call) {
  const callee = ts.isPropertyAccessExpression(call.expression) ? call.expression.name : call.expression;
  const name = callee.getText();
  const [path] = call.arguments;
  const isDecorator = ts.isDecorator(call.parent);
  if (/^(?:status|sendStatus|code)$/.test(name) && /^20[014]$/.test(path?.getText()))
    return [replace("route's status", path, "202")];
  if (name === "createRoute")
    return (path.properties ?? []).map(({ name: key, initializer: value }) =>
      key?.text === "method"
        ? replace("route's method", value, `"${OTHER_METHOD[value.text]}"`)
        : key?.text === "path" && replace("route's path", value, `"/moved${value.text}"`),
    );
  if (
    /^(?:Controller|route|use)$/.test(name) &&
    path &&
    ts.isStringLiteral(path) &&
    /Controller|rout|api\b/i.test(isDecorator ? name : call.arguments[1]?.getText())
  )
    return [replace("route's prefix", path, `"/moved/${path.text}"`)];
  if (name === "HttpCode") return [replace("route's status", path, "202")];
  if (
    !Object.hasOwn(OTHER_METHOD, name.toLowerCase()) ||
    !(isDecorator || (call.arguments.length > 1 && /^["'`]\//.test(path.getText())))
  )
    return [];
  const method = OTHER_METHOD[name.toLowerCase()];
  const answers = descendantsOf(call).filter(
    (node) =>
      ts.isCallExpression(node) &&
      /^(?:res|c)(?:\.status\(20\d\))?\.json$/.test(node.expression.getText()) &&
      node.arguments.length === 1,
  );
  return [
    replace("route's method", callee, isDecorator ? method.replace(/^./, (first) => first.toUpperCase()) : method),
    path
      ? replace("route's path", path, `"/moved${path.getText().slice(1, -1).replace(/^\/?/, "/")}"`)
      : insert("route's path", call.end - 1, '"moved"'),
    ...answers.map(({ arguments: [body] }) => replace("route's response", body, `{ wrapped: ${body.getText()} }`)),
  ];
}

function ofStatement(statement, read) {
  const isService = ts.isClassDeclaration(statement) && /Injectable|Controller|Module/.test(decorators(statement));
  const members = isExported(statement) && !statement.typeParameters ? (statement.members ?? statement.type?.members ?? []) : [];
  const variables = ts.isVariableStatement(statement) && isExported(statement) ? statement.declarationList.declarations : [];
  return [
    ...members.flatMap((member) => {
      if (ts.isEnumMember(member))
        return [
          insert("enum's value added", member.getStart(), 'Added = "added", '),
          member.initializer && replace("enum's value", member.initializer, '"changed"'),
        ];
      if (ts.isMethodDeclaration(member))
        return isHidden(member) || decorators(statement).includes("Controller") ? [] : ofFunction(member.name, member);
      return !isService && (ts.isPropertySignature(member) || ts.isPropertyDeclaration(member)) ? ofField(member, read) : [];
    }),
    ...(ts.isFunctionDeclaration(statement) && isExported(statement) && statement.name
      ? ofFunction(statement.name, statement)
      : []),
    ...variables.flatMap(({ name, type, initializer: value }) =>
      value && ts.isArrowFunction(value) && !type
        ? ofFunction(name, value)
        : value && ts.isCallExpression(value)
          ? ofSchema(value)
          : [],
    ),
    ...descendantsOf(statement).filter(ts.isCallExpression).flatMap(ofRoute),
  ];
}

function ofPrisma(text) {
  return [...text.matchAll(/^(?<= *) +(\w+) +(Int|String|DateTime|Boolean)(\??).*$/gm)].flatMap(
    ({ 0: line, 1: name, 2: type, 3: mark, index: start }) =>
      [
        ["column's type", line.replace(new RegExp(`(?<= )${type}\\b`), type === "Int" ? "String" : "Int")],
        ["column renamed", line.replace(name, "renamedField")],
        ["column removed", ""],
        ["column's nullability", line.replace(` ${type}${mark}`, ` ${type}${mark ? "" : "?"}`)],
      ].map(([what, changed]) => ({ what, start, end: start + line.length, text: changed })),
  );
}

/** Every change that can be made to one file, each as `{ what, path, line, after }`. `read` gives the files that declare a name. */
export function changesTo(path, text, read) {
  const splices = path.endsWith(".prisma")
    ? ofPrisma(text)
    : parse(path, text)
        .statements.flatMap((each) => ofStatement(each, read))
        .filter(Boolean);
  return splices.map(({ what, start, end, text: piece }) => ({
    what,
    path,
    line: text.slice(0, start).split("\n").length,
    after: text.slice(0, start) + piece + text.slice(end),
  }));
}
