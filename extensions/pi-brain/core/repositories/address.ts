/** A remote's address without the user name, password or token that a web address may hold. */
export function withoutCredentials(address: string): string {
  return address.replace(/^(https?:\/\/)[^/]*@/i, "$1").replace(/^([\w+]+:\/\/[^/:@]*):[^/]*@/, "$1@");
}

/** Whether git would clone this from elsewhere: `https://host/a/b`, `ssh://…` or `git@host:a/b`. */
export function isRemoteAddress(text: string): boolean {
  return /^(?:(?:https?|ssh|git|file):\/\/|\w[\w.-]*@\w[\w.-]*:)/i.test(text);
}

/** `git@host:acme/shop.git` → `shop` */
export function nameInAddress(address: string): string {
  return (address.split(/[/:\\]/).findLast((part) => part !== "" && part !== ".git") ?? "").replace(/\.git$/, "");
}

/** `git@github.com:Acme/shop.git` and `https://github.com/acme/shop` → `github.com/acme/shop` */
export function repositoryName(url: string): string {
  return url
    .toLowerCase()
    .replace(/^\w+:\/\/|[^/@]*@|\.git\/?$|\/$/g, "")
    .replace(":", "/");
}
