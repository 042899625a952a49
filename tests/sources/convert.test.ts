import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { convert } from "../../extensions/pi-brain/store/sources/convert.ts";
import { docx, odt, paragraph, pptx, xlsx } from "../support/documents.ts";

const read = (name, content) => convert({ name, bytes: Buffer.from(content) }, async () => {});
const textOf = async (name, content) => (await read(name, content)).text.trim();

it.each([
  ["utf16", "窯の温度, Größe"],
  ["utf16be", "Fire the kiln slowly"],
  ["cp1252", "Größe;Preis\nGroß;12,50 € – “final”"],
  ["cp1252", "Café au lait"],
  ["shift_jis", "名前,年齢\n佐藤,30"],
])("reads text and HTML in %s", async (encoding, text) => {
  expect(await read("a.csv", iconv.encode(text, encoding))).toMatchObject({ text, warning: expect.stringContaining("read as") });
  expect(await textOf("a.html", iconv.encode(`<pre>${text}</pre>`, encoding))).toContain(text);
});

describe("a web page", () => {
  const prose = `<p>${"The kiln cools overnight, and nobody opens it before noon. ".repeat(30)}</p>`;
  const links = '<a href="/a">Shop</a> <a href="/b">Blog</a>';
  const pageWith = (inside, beside = "") => `<body><main><h1>Kiln</h1><h2>Context</h2>${prose}${inside}</main>${beside}</body>`;

  it.each([
    ["<h2>Decision</h2><p>Use Postgres.</p>", "## Decision\n\nUse Postgres."],
    ['<aside class="sidebar warning">Never open it hot.</aside>', "Never open it hot."],
    [
      '<section id="related-work"><h2>Related work</h2><a href="https://example.com/a">Ash glazes</a></section>',
      "[Ash glazes](https",
    ],
    ['<div class="related"><h2>See</h2><a href="a.html">The glaze decision</a></div>', "[The glaze decision](a.html)"],
    ['<div role="tabpanel" hidden><p>On Windows, use cmd.</p></div>', "On Windows, use cmd."],
    ["<footer>Signed by the board</footer>", "Signed by the board"],
    ["<h2>Open questions</h2>", "## Open questions"],
    ["<p>Use .NET, snake_case, &lt;br&gt; and 👩‍🎨.</p>", "Use .NET, snake_case, \\<br> and 👩‍🎨."],
    ["<table><tr><td><td>a|b<tr><td colspan=2>c<td>d</table>", "|  | a\\|b | |\n| --- | --- | --- |\n| c | | d |"],
    ["<table><tr><th>a<th>b<tr><td rowspan=2>c<td>d<tr><td>e</table>", "| c | d |\n|  | e |"],
    ["<details><summary>Why</summary>Cost</details><div role=tabpanel hidden>Windows</div>", "Why\n\nCost\n\nWindows"],
    ['<pre class="language-sh">a<br>  b</pre>', "```sh\na\n  b\n```"],
    ['<math alttext="x^2"><mi>x</mi></math>', "$x^2$"],
  ])("keeps %s", async (markup, kept) => {
    expect(await textOf("a.html", pageWith(markup))).toContain(kept);
  });

  it("keeps what stands beside the article, unless it is furniture", async () => {
    const furniture = `<nav>${links}</nav><aside>${links}</aside><footer>© Shop</footer><div class="cookie-bar">Shop <button>OK</button></div>`;
    const text = await textOf(
      "a.html",
      pageWith(`<ul class="share">${links}</ul>`, `<aside>Never open it hot.</aside>${furniture}`),
    );
    expect(text).toMatch(/noon\.\s+Never open it hot\.$/);
  });
});

describe("a Word file", () => {
  it("keeps its headings, byline, tables and spacing", async () => {
    const row = (...cells) => `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join("")}</w:tr>`;
    const body = [
      paragraph("Minutes &amp; more", "Heading1"),
      paragraph("By Ash: use .NET and snake_case 👩‍🎨."),
      `<w:tbl>${row("Glaze", "Cone")}${row("Ash", "10")}</w:tbl>`,
      paragraph("Open", "Heading2"),
    ];
    expect(await textOf("a.docx", docx(body.join("")))).toMatch(
      /^# Minutes & more\n\nBy Ash: use \.NET and snake_case 👩‍🎨\.\n.*\| Glaze \| Cone \|.*\| Ash \| 10 \|\n\n## Open$/s,
    );
  });

  it("keeps its equations or a mark for them, its comments and its footer, and says so", async () => {
    const runs =
      '<w:r><w:t xml:space="preserve">The angle is </w:t></w:r><m:oMath><m:r><m:t>x=2</m:t></m:r></m:oMath><w:r><w:commentReference w:id="7"/></w:r>';
    const old = '<w:r><w:object><o:OLEObject ProgID="Equation.3"/></w:object></w:r>';
    const parts = {
      "word/comments.xml": `<w:comment w:id="7" w:author="Ash">${paragraph("Sure?")}</w:comment>`,
      "word/footer1.xml": paragraph("Draft"),
    };
    expect(await read("a.docx", docx(`<w:p>${runs}</w:p><w:p>${old}</w:p>`, parts))).toMatchObject({
      text: "The angle is $x=2$ (Comment by Ash: Sure?)\n\n(equation not kept)\n\nPage margin: Draft\n",
      warning: expect.stringMatching(/1 equation is written as LaTeX.*a mark stands there/),
    });
  });
});

it("reads slides, spreadsheets, OpenDocument and notebooks", async () => {
  expect(await textOf("a.pptx", pptx("Fire slowly"))).toContain("Fire slowly");
  expect(
    await textOf(
      "a.xlsx",
      xlsx([
        ["Glaze", "Cone"],
        ["Ash", "ten"],
      ]),
    ),
  ).toMatch(/\| Glaze \| Cone \|.*\| Ash \| ten \|/s);
  const commented = xlsx([["Ash"]], {
    "xl/comments1.xml": '<comments><comment ref="A1"><text><t>Too runny</t></text></comment></comments>',
  });
  expect(await textOf("a.xlsx", commented)).toContain("## Comments\n\n- A1: Too runny");
  expect(await textOf("a.odt", odt('<text:h text:outline-level="1">Kiln</text:h><text:p>Fire.</text:p>'))).toBe(
    "# Kiln\n\nFire.",
  );
  const outputs = [{ text: ["1240\n"] }, { data: { "image/png": "AAAA" } }];
  const cells = [
    { cell_type: "markdown", source: ["# Kiln\n", "Heat."] },
    { cell_type: "code", source: "print(t)", outputs },
  ];
  expect(
    await read("a.ipynb", JSON.stringify({ nbformat: 4, metadata: { language_info: { name: "python" } }, cells })),
  ).toMatchObject({
    text: "# Kiln\nHeat.\n\n```python\nprint(t)\n```\n\n```text\n1240\n```",
    warning: expect.stringContaining("1 picture"),
  });
});
