import { type Checkout, isAmbient, isTest } from "../checkout.ts";
import { syntaxFault } from "../typescript/compiler.ts";
import { Program } from "../typescript/program.ts";
import { Project } from "../typescript/project.ts";
import { frameworkIn, routesByCall } from "./calls.ts";
import { controllersIn, routesByDecorator, settingsIn } from "./nest.ts";
import type { Route } from "./route.ts";

const DECLARES_ROUTE =
  /\.(?:get|post|put|patch|delete|options|head|all|use|route|on|basePath)\s*(?:<[^()]{0,2000}>)?\(\s*(?:["'`]\/|\{\s*(?:method|url)\b)|\.(?:openapi|register)\(/;
const MAY_MOUNT = /\.(?:get|post|put|patch|delete|all|use|route|register)\s*[(<]|\b(?:express|[Ff]astify|\w*Hono)\s*[(<]/;

export interface Server {
  program: Program;
  routes: Route[];
  /** Why some routes may not have been found. */
  fault: string | undefined;
}

/** The routes that a checkout declares with Express, Hono, Fastify or NestJS, or `undefined` if it uses none of them. */
export function findServer(checkout: Checkout): Server | undefined {
  const project = Project.of(checkout);
  const own = (pattern: RegExp): string[] => project.pathsMatching(pattern).filter((path) => !isTest(path) && !isAmbient(path));
  const textOf = (path: string): string => checkout.read(path) ?? "";
  const nest = project.sources(own(/@Controller\(/));
  const users = own(/["']@?(?:express|hono|fastify)["'/]/).filter((path) => frameworkIn(textOf(path)));
  const [framework] = users.map((path) => frameworkIn(textOf(path)));
  if (nest.length === 0 && !framework) return undefined;

  // Beside NestJS, most files import Express only for its types, and `register` is a module's.
  const calling =
    nest.length > 0
      ? users.filter((path) => /\b(?:express|Router|[Ff]astify|Hono)\s*(?:<.*>)?\(\s*[){]/.test(textOf(path)))
      : [...new Set([...own(DECLARES_ROUTE), ...users.filter((path) => MAY_MOUNT.test(textOf(path)))])];
  const sources = project.sources(calling);
  const controllers = nest.flatMap(controllersIn);
  const settings = project.sources(own(/\.(?:setGlobalPrefix|enableVersioning)\(/)).flatMap(settingsIn);
  const program = Program.for(project, [...controllers, ...settings, ...sources]);

  const broken = [...nest, ...sources].find(syntaxFault);
  return {
    program,
    routes: [...routesByDecorator(program, controllers, settings), ...routesByCall(program, sources, framework ?? "express")],
    fault: broken && `${project.pathOf(broken.fileName)} does not parse (${syntaxFault(broken)})`,
  };
}
