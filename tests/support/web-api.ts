/** Signs in to a running workspace as a browser would, and gives `get` and `post` for its API. */
export async function signIn(url) {
  const { origin } = new URL(url);
  const { headers } = await fetch(url, { redirect: "manual" });
  const [cookie] = headers.get("set-cookie").split(";");
  const authorization = `Bearer ${headers.get("location").split("=")[1]}`;
  const request = async (path, init) => {
    const response = await fetch(`${origin}/api/${path}`, { ...init, headers: { cookie, authorization, origin } });
    return { status: response.status, body: await response.json() };
  };
  return {
    get: (name, id = "") => request(`${name}?${new URLSearchParams({ id })}`),
    post: (name, body) => request(name, { method: "POST", body: JSON.stringify(body) }),
  };
}
