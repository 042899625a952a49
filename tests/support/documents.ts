import { once } from "node:events";
import { createServer } from "node:http";
import { strToU8, zipSync } from "fflate";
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

const OOXML = "http://schemas.openxmlformats.org";
const SPACES = Object.entries({
  w: `${OOXML}/wordprocessingml/2006/main`,
  m: `${OOXML}/officeDocument/2006/math`,
  p: `${OOXML}/presentationml/2006/main`,
  a: `${OOXML}/drawingml/2006/main`,
  r: `${OOXML}/officeDocument/2006/relationships`,
  o: "urn:schemas-microsoft-com:office:office",
  office: "urn:oasis:names:tc:opendocument:xmlns:office:1.0",
  text: "urn:oasis:names:tc:opendocument:xmlns:text:1.0",
})
  .map(([prefix, address]) => `xmlns:${prefix}="${address}"`)
  .join(" ");

const zip = (parts) => Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]))));
const relation = (type, target) =>
  `<Relationships xmlns="${OOXML}/package/2006/relationships"><Relationship Id="r1" Type="${OOXML}/officeDocument/2006/relationships/${type}" Target="${target}"/></Relationships>`;
const headingStyle = (level) =>
  `<w:style w:type="paragraph" w:styleId="Heading${level}"><w:name w:val="heading ${level}"/></w:style>`;

/** A Word file with this body. */
export const docx = (body, parts = {}) =>
  zip({
    "word/document.xml": `<w:document ${SPACES}><w:body>${body}</w:body></w:document>`,
    "word/styles.xml": `<w:styles ${SPACES}>${headingStyle(1)}${headingStyle(2)}</w:styles>`,
    ...parts,
  });

export const pptx = (text) =>
  zip({
    "ppt/presentation.xml": `<p:presentation ${SPACES}><p:sldIdLst><p:sldId id="256" r:id="r1"/></p:sldIdLst></p:presentation>`,
    "ppt/_rels/presentation.xml.rels": relation("slide", "slides/slide1.xml"),
    "ppt/slides/slide1.xml": `<p:sld ${SPACES}><p:cSld><p:spTree><p:sp><p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp></p:spTree></p:cSld></p:sld>`,
  });

export function xlsx(rows, parts = {}) {
  const space = `xmlns="${OOXML}/spreadsheetml/2006/main" ${SPACES}`;
  const cell = (text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`;
  return zip({
    "xl/workbook.xml": `<workbook ${space}><sheets><sheet name="Glazes" sheetId="1" r:id="r1"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relation("worksheet", "worksheets/sheet1.xml"),
    "xl/worksheets/sheet1.xml": `<worksheet ${space}><sheetData>${rows.map((row) => `<row>${row.map(cell).join("")}</row>`).join("")}</sheetData></worksheet>`,
    ...parts,
  });
}

export const odt = (body) =>
  zip({
    mimetype: "application/vnd.oasis.opendocument.text",
    "content.xml": `<office:document-content ${SPACES}><office:body><office:text>${body}</office:text></office:body></office:document-content>`,
  });

/** An archive whose first entry claims to unpack to `size`. */
export function claimingSize(archive, size) {
  archive.writeUInt32LE(size, archive.indexOf("PK\x01\x02") + 24);
  return archive;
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
