import { hash } from "node:crypto";
import { serve } from "./documents.ts";

/**
 * GitHub's REST API for the repository `kiln/shop`, with its paging, `since`, ETags and errors.
 * `intercept(request, url)` may return `{ status, headers, body }` to answer in its place.
 */
export async function serveGitHub({ token = "", pageSize = 2 } = {}) {
  let clock = Date.parse("2031-04-09T10:00:00Z");
  const tick = () => {
    clock += 60_000;
    return new Date(clock).toISOString().replace(".000", "");
  };
  const lists = new Map();
  const github = {
    repository: { html_url: "https://github.example/kiln/shop", description: "The pottery shop", stargazers_count: 1 },
    readme: "# Shop\n\nSells glazed mugs.",
    issues: [],
    intercept: undefined,
    open(title, more = {}) {
      const [number, time] = [github.issues.length + 1, tick()];
      const facts = { state: "open", user: { login: "author" }, comments: 0, created_at: time, updated_at: time };
      github.issues.push({ number, title, html_url: `https://github.example/kiln/shop/issues/${number}`, ...facts, ...more });
      return number;
    },
    touch: (number) => Object.assign(github.issues[number - 1], { updated_at: tick() }),
    /** `list` is such as `issues/1/comments` or `pulls/2/reviews`. */
    say(list, remark) {
      const issue = github.touch(Number(list.split("/")[1]));
      issue.comments += Number(list.startsWith("issues/"));
      lists.set(list, [...(lists.get(list) ?? []), { user: { login: "reader" }, created_at: issue.updated_at, ...remark }]);
    },
  };

  const paged = (url, items) => {
    const page = Number(url.searchParams.get("page") ?? 1);
    url.searchParams.set("page", String(page + 1));
    const headers = page * pageSize < items.length ? { link: `<${url}>; rel="next"` } : {};
    return { headers, body: items.slice((page - 1) * pageSize, page * pageSize) };
  };
  const route = (request, url) => {
    if (!request.headers["user-agent"]) return { status: 403, body: { message: "A User-Agent is required" } };
    if (token && request.headers.authorization !== `Bearer ${token}`)
      return { status: 401, body: { message: "Bad credentials" } };
    const path = /^\/api\/v3\/repos\/kiln\/shop\/?(.*)/.exec(url.pathname)?.[1];
    if (path === "") return { body: github.repository };
    if (path === "readme" && github.readme) return { body: { content: Buffer.from(github.readme).toString("base64") } };
    if (path === "issues") {
      const query = Object.fromEntries(url.searchParams);
      const listed = github.issues.filter(
        ({ state, updated_at }) => (query.state === "all" || state === "open") && updated_at >= (query.since ?? ""),
      );
      const key = query.sort === "updated" ? "updated_at" : "created_at";
      return paged(
        url,
        listed.toSorted((a, b) => a[key].localeCompare(b[key]) * (query.direction === "asc" ? 1 : -1)),
      );
    }
    return /^(?:issues|pulls)\//.test(path) ? paged(url, lists.get(path) ?? []) : { status: 404, body: { message: "Not Found" } };
  };

  const answered = [];
  const server = await serve((request, response) => {
    const url = new URL(request.url, server.url);
    const { status = 200, headers = {}, body = {} } = github.intercept?.(request, url) ?? route(request, url);
    const etag = `"${hash("sha1", JSON.stringify(body))}"`;
    const code = status === 200 && request.headers["if-none-match"] === etag ? 304 : status;
    answered.push(`${code} ${url.pathname.replace("/api/v3/repos/", "")}`);
    response
      .writeHead(code, { etag, "content-type": "application/json", ...headers })
      .end(code === 304 ? "" : JSON.stringify(body));
  });
  return Object.assign(github, {
    requests: server.requests,
    env: { GITHUB_API_URL: `${server.url}/api/v3`, GITHUB_TOKEN: token },
    /** What was answered since the last call, such as `304 kiln/shop/readme`. */
    drain: () => answered.splice(0),
  });
}
