import { buildSchema } from "./build/json-schema.ts";
import { buildOpenApi } from "./build/openapi.ts";
import { buildTests } from "./build/tests.ts";
import { buildTypes } from "./build/typescript.ts";
import type { Checkout } from "./checkout.ts";
import { openApiDrift } from "./drift/endpoints.ts";
import type { Findings, Subject } from "./drift/findings.ts";
import { schemaDrift } from "./drift/schemas.ts";
import { testsDrift } from "./drift/tests.ts";
import { typesDrift } from "./drift/types.ts";
import type { BlockType, Intent, Part } from "./parts.ts";

export interface Target {
  /** The name of the built file. */
  file: string;
  /** The blocks that it reads. */
  blocks: readonly BlockType[];
  /** The parts that it builds and checks. */
  parts(intent: Intent): readonly Part[];
  /** `checkout` is the repository that the file is for, if it has one. */
  build(intent: Intent, checkout?: Checkout): string;
  compare(subject: Subject): Findings;
}

export const TARGETS = {
  types: {
    file: "generated.ts",
    blocks: ["data_model", "enum", "api_surface"],
    parts: ({ models, functions }) => [...models, ...functions],
    build: buildTypes,
    compare: typesDrift,
  },
  schema: {
    file: "schema.json",
    blocks: ["data_model", "enum"],
    parts: ({ models }) => models,
    build: buildSchema,
    compare: schemaDrift,
  },
  openapi: {
    file: "openapi.json",
    blocks: ["data_model", "enum", "api_surface"],
    parts: ({ endpoints }) => endpoints,
    build: buildOpenApi,
    compare: openApiDrift,
  },
  tests: {
    file: "generated.test.ts",
    blocks: ["behavior", "invariant"],
    parts: ({ suites }) => suites,
    build: buildTests,
    compare: testsDrift,
  },
} as const satisfies Record<string, Target>;

export type TargetName = keyof typeof TARGETS;

export const builtPath = (scope: string, target: TargetName): string =>
  `wiki/${scope}/ai-suggestions/build/${target}/${TARGETS[target].file}`;
