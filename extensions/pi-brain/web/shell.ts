export function pageHtml(nonce: string, chunks: readonly string[]): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>pi-brain</title>
<meta property="csp-nonce" nonce="${nonce}">
<link rel="icon" href="/icon.svg">
<link rel="stylesheet" href="/main.css" nonce="${nonce}">
${chunks.map((name) => `<link rel="modulepreload" href="/${name}" nonce="${nonce}">`).join("")}
<script type="module" src="/main.js" nonce="${nonce}"></script>
<body><noscript>The workspace needs JavaScript. In pi, /brain:view tui works without a browser.</noscript></body>
</html>`;
}

/** A browser holds back a strict cookie when another site's link led here, and sends it once the person clicks on. */
export const LOCKED_HTML = `<!doctype html>
<html lang="en"><meta charset="utf-8"><title>pi-brain</title>
<p>Open the whole address that <code>/brain:view</code> or <code>pi-brain view</code> printed. If you just did, <a href="">go on</a>.</p>
</html>`;
