// Writes ascendviz/bundles, or with --check tells whether they are up to date. They are committed, so that
// installing the package needs no Node.js. After a merge conflict in one, run `npm run build` again.

import { readFileSync } from "node:fs";
import { buildSync } from "esbuild";

const isCheck = process.argv.includes("--check");
const bundles = [
  { name: "view", entry: "render/js/view.js", format: "iife" },
  { name: "widget", entry: "widgets/js/player.js", format: "esm" },
  { name: "profile", entry: "profiles/js/report.js", format: "iife" },
  { name: "profile_widget", entry: "profiles/js/widget.js", format: "esm" },
  // Not a module, since a page that is opened straight from disk cannot load one.
  { name: "explorer", entry: "site/explorer/page.js", format: "iife" },
  { name: "site", entry: "site/assets/page.js", format: "iife" },
  { name: "editor", entry: "site/cells/editor.js", format: "esm", licence: "@codemirror/view/LICENSE" },
];

for (const { name, entry, format, licence } of bundles) {
  const outfile = `ascendviz/bundles/${name}.min.js`;
  const { outputFiles } = buildSync({
    entryPoints: [`ascendviz/${entry}`],
    banner: { js: `// Made from ascendviz/${entry} by \`npm run build\`.` },
    footer: { js: licence ? `/* CodeMirror and Lezer:\n${readFileSync(`node_modules/${licence}`, "utf-8")}*/` : "" },
    outfile,
    format,
    bundle: true,
    minify: true,
    target: "es2023",
    write: !isCheck,
  });
  if (isCheck && outputFiles[0].text !== readFileSync(outfile, "utf-8")) {
    console.error(`${outfile} is out of date: run \`npm run build\`.`);
    process.exitCode = 1;
  }
}
