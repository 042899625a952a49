import type { ResourcesDiscoverResult } from "@earendil-works/pi-coding-agent";
import { OVERRIDES } from "../../core/pages/paths.ts";
import { hasFile } from "../../store/home/files.ts";
import type { Home } from "../../store/home/home.ts";
import { listResources, resourcePath } from "../../store/home/resources.ts";

/** What a home's overrides add to pi's own skills, themes and prompt templates. */
export function discoverOverrides(home: Home): ResourcesDiscoverResult {
  const addedTo = (folder: string): string[] => {
    const shipped = listResources(undefined, folder);
    return listResources(home, folder)
      .filter((name) => !shipped.includes(name))
      .map((name) => resourcePath(home, `${folder}/${name}`));
  };
  return {
    skillPaths: hasFile(home, `${OVERRIDES}/skills`) ? [`${home.root}/${OVERRIDES}/skills`] : [],
    // The package's theme is in its manifest, since pi applies the person's theme before it asks here.
    themePaths: addedTo("themes"),
    // The package's prompts are parts of the system prompt, not templates to type.
    promptPaths: addedTo("prompts"),
  };
}
