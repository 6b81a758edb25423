// Every JavaScript file is linted, except those that are older than the linter. Add nothing to these two lists.

import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

const VIEWER = "edgehop-web/src/edgehop_web/viewer";
const OLDER_VIEWER_MODULES = [
  "canvas", "cards", "controls", "dom", "filters", "follow", "footer", "header", "inspector", "keyboard", "layout",
  "lines", "main", "picker", "preferences", "routes", "server", "snapshot", "source", "stage", "staircase", "state",
  "summary", "views", "visible", "vocabulary",
];
const OLDER_FILES = [
  "benchmarks/oracle/typescript/truth.mjs",
  `${VIEWER}/vendor/cytoscape.js`,
  `${VIEWER}/vendor/dagre.js`,
  "examples/shop/Shop.Web/wwwroot/js/share.js",
  "examples/shop/Shop.Web/wwwroot/js/stock.js",
  "tests/compat/fixtures/app/wwwroot/items.js",
];

export default defineConfig([
  globalIgnores([...OLDER_VIEWER_MODULES.map((name) => `${VIEWER}/js/${name}.js`), ...OLDER_FILES]),
  globalIgnores(["**/.*/", "**/build/", "**/dist/"]),
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-nested-ternary": "error",
      "no-var": "error",
      "prefer-const": "error",
      // A repository's words must never be read as markup.
      "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }))],
    },
  },
  { files: ["**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.mjs", "**/*.cjs"], languageOptions: { globals: globals.node } },
]);
