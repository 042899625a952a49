import { BrainError } from "../errors.ts";
import { type Config, setting } from "../home/config.ts";

const PUBLIC_API = "https://api.github.com";
const FULL_NAME = /^[a-z\d][\w-]{0,99}\/(?!\.+$)[\w.-]{1,100}$/i;

export interface Access {
  /** Without a final slash. */
  api: string;
  token: string;
}

type Variables = Readonly<Record<string, string | undefined>>;

/**
 * The token, and the address from the same place, so that a file that came with a clone cannot redirect a token.
 * An address set anywhere else is refused: to ignore it would send a company's token to github.com.
 */
export function accessFrom(environment: Variables, dotEnv: Variables): Access {
  const tokenOf = (place: Variables): string => place.GITHUB_TOKEN?.trim() ?? "";
  const apiOf = (place: Variables): string => place.GITHUB_API_URL?.trim().replace(/\/+$/, "") ?? "";
  const [place, other] = !tokenOf(environment) && tokenOf(dotEnv) ? [dotEnv, environment] : [environment, dotEnv];
  if (!apiOf(place) && apiOf(other) && apiOf(other) !== PUBLIC_API) {
    throw new BrainError(
      `GITHUB_API_URL is set in ${other === dotEnv ? ".env" : "the environment"}, but GITHUB_TOKEN does not come from there. Set both in one place.`,
    );
  }
  const access = { api: apiOf(place) || PUBLIC_API, token: tokenOf(place) };
  const url = URL.parse(access.api);
  const isLoopback = url?.protocol === "http:" && /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(url.hostname);
  if (!url || url.username || url.password || url.search || (url.protocol !== "https:" && !isLoopback))
    throw new BrainError("GITHUB_API_URL is not a plain https address. Write it like https://github.example.com/api/v3.");
  if (/[^!-~]/.test(access.token)) throw new BrainError("GITHUB_TOKEN holds a space or an odd character. Paste it again.");
  return access;
}

/** The repositories that the config names as `owner/name`, and the entries that it does not. No owner is ever guessed. */
export function configuredRepositories(config: Config): { names: string[]; unclear: string[] } {
  const entries = [setting(config, "connectors.github.repos") ?? []].flat().map((entry) => {
    const written = typeof entry === "string" ? entry.trim() : JSON.stringify(entry);
    return written.replace(/^https:\/\/github\.com\/|\.git$|\/$/g, "");
  });
  const names = [...entries, ...config.activeRepos].filter((name) => FULL_NAME.test(name));
  return {
    names: [...new Map(names.map((name) => [name.toLowerCase(), name])).values()],
    unclear: entries.filter((name) => name !== "" && !FULL_NAME.test(name)),
  };
}
