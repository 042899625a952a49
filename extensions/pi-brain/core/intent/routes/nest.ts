import type { CallExpression, ClassDeclaration, Identifier, MethodDeclaration, Node, SourceFile } from "typescript6";
import { isTest } from "../checkout.ts";
import { FACET_NAMES } from "../facets.ts";
import { type Member, merge, objectOf, plain, type Shape, spell, unresolved, unwrap } from "../shape.ts";
import { moduleOf } from "../typescript/module.ts";
import type { Program } from "../typescript/program.ts";
import type { Project } from "../typescript/project.ts";
import { schemaShape } from "../typescript/schemas.ts";
import { calleeName, decoratorsOf, descendantsOf, nameOf, ts } from "../typescript/syntax.ts";
import { InputReader } from "./inputs.ts";
import { errorsIn, repliesOf } from "./replies.ts";
import { type Exchange, joinUrl, knownUrl, NO_BODY, type Reply, type Route, UNKNOWN } from "./route.ts";
import { statusNamed } from "./statuses.ts";

const decorator = (node: Node, name: string): CallExpression | undefined =>
  decoratorsOf(node).find((call) => calleeName(call) === name);

export const controllersIn = (source: SourceFile): ClassDeclaration[] =>
  source.statements.filter(ts.isClassDeclaration).filter((node) => decorator(node, "Controller"));

/** The calls by which an application moves all of its routes. */
export const settingsIn = (source: SourceFile): CallExpression[] =>
  descendantsOf(source)
    .filter(ts.isCallExpression)
    .filter((call) => /^(?:setGlobalPrefix|enableVersioning)$/.test(calleeName(call)));

/** The routes of NestJS's controllers. */
export function routesByDecorator(
  program: Program,
  controllers: readonly ClassDeclaration[],
  settings: readonly CallExpression[],
): Route[] {
  const { values, project } = program;
  const texts = (node: Node | undefined): string[] =>
    node ? values.items(node).map((each) => values.text(each) ?? UNKNOWN) : [""];
  const settingsOf = (name: string): CallExpression[] => settings.filter((call) => calleeName(call) === name);
  const [global] = settingsOf("setGlobalPrefix");
  const prefixes = new Set(settingsOf("setGlobalPrefix").flatMap((call) => texts(call.arguments[0])));
  const prefix = prefixes.size > 1 ? UNKNOWN : ([...prefixes][0] ?? "");
  const excluded = values
    .items(values.entries(global?.arguments[1]).get("exclude"))
    .map((each) => joinUrl(values.text(values.entries(each).get("path") ?? each) ?? UNKNOWN));
  const [versioning] = settingsOf("enableVersioning").map((call) => values.entries(call.arguments[0]));
  const isInUrl = versioning && (versioning.get("type")?.getText().endsWith("URI") ?? true);
  const moved = project.pathsMatching(/\bRouterModule\.(?:register|forRoutes)\(/).length > 0 ? UNKNOWN : "";
  const doubtAbout = registration(project);
  const isOnFastify = project.pathsMatching(/\bnew FastifyAdapter\b/).length > 0;

  return controllers.flatMap((controller) => {
    const [given] = decorator(controller, "Controller")?.arguments ?? [];
    const options = values.entries(given);
    const doubt = doubtAbout(nameOf(controller));
    return controller.members.filter(ts.isMethodDeclaration).flatMap((method) => {
      const call = decoratorsOf(method).find((each) => /^(?:Get|Post|Put|Patch|Delete|Options|Head|All)$/.test(calleeName(each)));
      const place = call && project.placeOf(call);
      if (!call || !place) return [];
      const version = decorator(method, "Version")?.arguments[0] ?? options.get("version") ?? versioning?.get("defaultVersion");
      const versions =
        isInUrl && version && !version.getText().includes("NEUTRAL")
          ? texts(version).map((each) => `${values.text(versioning.get("prefix")) ?? "v"}${each}`)
          : [""];
      const paths = texts(options.size > 0 ? options.get("path") : given).flatMap((base) =>
        texts(call.arguments[0]).map((path) => `${base}/${path}`),
      );
      const turn = {
        server: project.settingsOf(call.getSourceFile().fileName),
        steps: [{ node: method, count: 0 }],
        passesOn: () => /@Next\(/.test(method.getText()),
      };
      return versions.flatMap((each) =>
        paths.map((path) => ({
          ...place,
          node: call,
          method: calleeName(call).toLowerCase(),
          url: joinUrl(excluded.includes(knownUrl(path)) ? "" : prefix, each, moved, path),
          doubt,
          turn: isOnFastify ? undefined : { ...turn, pattern: path },
          read: () => exchangeOf(program, method, calleeName(call) === "Post" ? 201 : 200),
        })),
      );
    });
  });
}

/** Says why a controller may not be served: no module lists it, or nothing uses the modules that do. */
function registration(project: Project): (controller: string) => string | undefined {
  const paths = project.pathsMatching(/@Module\(|\bNestFactory\b/).filter((path) => !isTest(path));
  const nodes = project.sources(paths).flatMap((source) => descendantsOf(source, (node) => !ts.isImportDeclaration(node)));
  /** A name as the file that declares it has it. */
  const declared = (word: Identifier): string => {
    const { name = "default" } = moduleOf(word.getSourceFile()).imports.get(word.text) ?? {};
    return name === "default" ? word.text : name;
  };
  const moduleAround = (node: Node): string => nameOf(ts.findAncestor(node, ts.isClassDeclaration) ?? node.getSourceFile());
  const used = new Set(nodes.filter(ts.isIdentifier).flatMap((word) => (word.text === moduleAround(word) ? [] : declared(word))));
  const lists = nodes
    .filter((node) => ts.isObjectLiteralElement(node) && nameOf(node) === "controllers")
    .map((node) => {
      const list = ts.isPropertyAssignment(node) ? node.initializer : node;
      const items = ts.isArrayLiteralExpression(list) ? list.elements : undefined;
      return { module: moduleAround(node), names: items?.every(ts.isIdentifier) ? items.map(declared) : undefined };
    });
  const isUsed = (module: string): boolean => !module || !used.has("NestFactory") || used.has(module);
  return (controller) => {
    const modules = lists.filter(({ names }) => names?.includes(controller)).map(({ module }) => module);
    if (lists.some(({ names }) => !names) || !used.has("Module") || modules.some(isUsed)) return undefined;
    return modules[0] ? `no module imports ${modules[0]}, which lists ${controller}` : `no module lists ${controller}`;
  };
}

function exchangeOf(program: Program, method: MethodDeclaration, usual: number): Exchange {
  const { checker, reader, values } = program;
  const signature = checker.getSignatureFromDeclaration(method);
  const shape = signature && reader.signature(signature);
  const taken = new InputReader(program);
  const raw = (pattern: RegExp): Node | undefined =>
    method.parameters.find((node) => decoratorsOf(node).some((call) => pattern.test(calleeName(call))));
  const request = raw(/^Req(?:uest)?$/);

  /** All that the parameters with one decorator take: the whole, or each a key of it. */
  function inputOf(name: string): Shape | undefined {
    const parts = (shape?.params ?? []).flatMap((param): Shape[] => {
      const call = param.node && decorator(param.node, name);
      if (!call) return [];
      const key = values.text(call.arguments[0]);
      const pipes = call.arguments.filter(ts.isNewExpression);
      const pipe = pipes
        .flatMap((each) => each.arguments ?? [])
        .map((each) => schemaShape(program, each))
        .find(Boolean);
      const initial = values.constant(
        pipes.find((each) => calleeName(each) === "DefaultValuePipe")?.arguments?.[0] ??
          (param.node && ts.isParameter(param.node) ? param.node.initializer : undefined),
      );
      const isUntyped = /^(?:any|unknown)$/.test(spell(param.type()));
      if (key === undefined) return [pipe ?? (isUntyped ? unresolved(`\`@${name}()\` has no type`) : param.type())];
      const member: Member = {
        ...param,
        name: key,
        stated: () => (initial === undefined ? undefined : { values: { default: String(initial) }, silentOn: FACET_NAMES }),
      };
      return [
        objectOf([
          isUntyped && name !== "Body" ? { ...member, optional: true, type: () => plain("string"), isLoose: true } : member,
        ]),
      ];
    });
    return parts.length > 1 ? merge(parts) : parts[0];
  }

  const redirect = decorator(method, "Redirect");
  const code = redirect ? redirect.arguments[1] : decorator(method, "HttpCode")?.arguments[0];
  const constant = code ? values.constant(code) : redirect ? 302 : usual;
  const status = typeof constant === "number" ? constant : undefined;
  const response = raw(/^Res(?:ponse)?$/);
  const answersItself = response && !response.getText().includes("passthrough");
  const sent = response && repliesOf(program, method, response, answersItself ? "ignored" : "data", status);
  const returned = (each: Pick<Reply, "status">): Reply => ({
    status: each.status,
    get body() {
      return shape ? settled(shape.returns) : NO_BODY;
    },
  });
  const replies = answersItself ? (sent ?? []) : (sent ?? [{ status }]).map(returned);
  const documented = [...decoratorsOf(method), ...decoratorsOf(method.parent)].map((call) => {
    const [, name] = /^Api(\w*)Response$/.exec(calleeName(call)) ?? [];
    return name === "" ? values.constant(values.entries(call.arguments[0]).get("status")) : statusNamed(name ?? "");
  });
  const errors = [
    ...errorsIn(program, method),
    ...documented.filter((each) => typeof each === "number").filter((each) => each >= 400),
  ];
  return {
    params: inputOf("Param") ?? objectOf([]),
    query: inputOf("Query") ?? taken.parameters(request, ["query"]),
    request: inputOf("Body") ?? taken.body(request, ["body"]),
    replies: [...replies, ...errors.map((each): Reply => ({ status: each, body: unresolved("it is thrown") }))],
    furtherErrors: () => errorsIn(program, method, 1),
  };
}

/** Nest sends what a promise or an observable comes to. */
function settled(shape: Shape): Shape {
  const inner = shape.is === "named" && shape.name === "Observable" ? shape : unwrap(shape);
  return (inner.is === "plain" || inner.is === "named") && /^(?:Promise|Observable)$/.test(inner.name) && inner.args[0]
    ? settled(inner.args[0])
    : shape;
}
