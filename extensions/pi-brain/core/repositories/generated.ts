/** Under `src/`, a folder such as `build/` holds code about building. */
const BUILD_OUTPUT =
  /(?:^|\/)(?:dist|coverage|\.next)\/|^(?:(?!src\/)[^/]+\/)*(?:build|out|target)\/|[._-](?:min|bundle)\.\w+$|\.(?:[cm]?js|css|ts)\.map$|\.tsbuildinfo$/;
const LOCKFILE =
  /(?:^|\/)(?:[^/]+\.lockb?|[^/]+[.-]lock\.(?:json|ya?ml|hcl)|npm-shrinkwrap\.json|go\.(?:work\.)?sum|gradle\.lockfile|Package\.resolved)$/;
const GENERATED_SOURCE = /(?:^|\/)(?:generated|__generated__)(?:\/|\.\w+$)|[._-](?:gen|generated|pb|pb2|g|designer)\.\w+$/i;

/** What a compiler or a bundler made of the repository's code. */
export const isBuildOutput = (path: string): boolean => BUILD_OUTPUT.test(path);

export const isLockfile = (path: string): boolean => LOCKFILE.test(path);

/** Source code that a generator wrote, and that other code may import. */
export const isGeneratedSource = (path: string): boolean => GENERATED_SOURCE.test(path);

/** A lockfile or built output, which says nothing that the repository's own files do not. */
export const isToolOutput = (path: string): boolean => isLockfile(path) || isBuildOutput(path);
