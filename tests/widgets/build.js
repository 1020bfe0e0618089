// Usage: node build.js PAGE_SOURCE OUTPUT_FOLDER
import { build } from "esbuild";

const [source, outdir] = process.argv.slice(2);
const workers = source.endsWith("monaco.js") ? { worker: "monaco-editor/editor/editor.worker" } : {};

await build({
  entryPoints: { page: source, ...workers },
  outdir,
  bundle: true,
  minify: true,
  jsx: "automatic",
  loader: { ".ttf": "file", ".woff": "file", ".woff2": "file" },
  define: {
    "process.env.NODE_ENV": '"production"',
    "process.env.VITE_LOGGER_ENABLED": "undefined", // Vuetify reads it.
    __VUE_OPTIONS_API__: "true",
    __VUE_PROD_DEVTOOLS__: "false",
    __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: "false",
  },
  logLevel: "error",
});
