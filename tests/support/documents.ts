import { once } from "node:events";
import { createServer } from "node:http";
import { crc32, deflateRawSync } from "node:zlib";
import { onTestFinished } from "vitest";

/** A PDF with these lines on each page. A page without lines stands for a scan. */
export function pdf(pages, { title = "", encrypted = false } = {}) {
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${6 + 2 * index} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    `<< /Title (${title}) >>`,
    `<< /Filter /Standard /V 1 /R 2 /P -4 /O <${"ab".repeat(32)}> /U <${"cd".repeat(32)}> >>`,
    ...pages.flatMap((lines, index) => {
      const content = `BT /F 12 Tf 14 TL 72 720 Td ${lines.map((line) => `(${line}) '`).join(" ")} ET`;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >> /Contents ${7 + 2 * index} 0 R >>`,
        `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  let file = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `/Size ${objects.length + 1} /Root 1 0 R /Info 4 0 R ${encrypted ? "/Encrypt 5 0 R /ID [<01> <01>]" : ""}`;
  return Buffer.from(`${file}${table}trailer\n<< ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`, "latin1");
}

export const paragraph = (text, style = "") =>
  `<w:p>${style && `<w:pPr><w:pStyle w:val="${style}"/></w:pPr>`}<w:r><w:t xml:space="preserve">${text}</w:t></w:r></w:p>`;

/** A Word file with this body: a zip archive of one entry. `size` is what it claims to unpack to. */
export function docx(body, size = undefined) {
  const namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
  const xml = Buffer.from(`<w:document xmlns:w="${namespace}"><w:body>${body}</w:body></w:document>`);
  const [name, packed] = [Buffer.from("word/document.xml"), deflateRawSync(xml)];
  const words = (...values) => Buffer.from(new Uint32Array(values).buffer);
  const facts = Buffer.concat([
    Buffer.from([20, 0, 0, 0, 8, 0]),
    words(0, crc32(xml), packed.length, size ?? xml.length, name.length),
  ]);
  const entry = Buffer.concat([words(0x04034b50), facts, name, packed]);
  const directory = Buffer.concat([words(0x02014b50), Buffer.alloc(2), facts, Buffer.alloc(14), name]);
  return Buffer.concat([entry, directory, words(0x06054b50, 0, 0x10001, directory.length, entry.length), Buffer.alloc(2)]);
}

/** A server on loopback until the test ends: `{ url, requests }`. */
export async function serve(handle) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    handle(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
