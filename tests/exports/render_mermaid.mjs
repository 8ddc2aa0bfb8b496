// Prints the SVG that Mermaid renders for each chart in charts.json.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { default: mermaid } = await import(pathToFileURL(`${process.argv[2]}/mermaid/dist/index.js`));
const documents = [];
for (const chart of JSON.parse(readFileSync("charts.json", "utf8"))) {
  documents.push((await mermaid.render("chart", chart)).svg);
}
console.log(JSON.stringify(documents));
