import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

export default defineConfig(
  globalIgnores([".venv/", "site/", "ap-course/"]),
  // Older scripts, most of which are concatenated and share their top-level names.
  globalIgnores([
    "apteach/explorers/framework/js/{grips,page,player,transfer,widget}.js",
    "apteach/jupyter/labextensions/apteach/{lab,place,steps,talk}.js",
    "tools/benchmark/moves.js",
    "tools/site/{access,static/slides}.js",
  ]),
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
);
