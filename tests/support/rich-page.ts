/** A page's body with one of each thing that needs a browser to draw it. */
export const RICH = `A ==mark==, a note[^1], #glaze and $\\frac{a}{b}$.

> [!warning]- Careful
> Folded away.

\`\`\`mermaid
graph LR
  Bisque --> Glaze
\`\`\`

\`\`\`mermaid
no such diagram
\`\`\`

\`\`\`ts
const schedule = [${'"ramp", '.repeat(40)}]; // slowly
\`\`\`

| Cone | Heat |
|---|--:|
| 6 | 1222 |

[^1]: Short
`;
