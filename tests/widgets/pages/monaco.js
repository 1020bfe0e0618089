import * as monaco from "monaco-editor";
import { render } from "../shell.js";

self.MonacoEnvironment = { getWorker: () => new Worker("worker.js") };

render(`<div id="editor" style="height: 300px; border: 1px solid silver"></div>`, () => ({ text: editor.getValue() }));
const editor = monaco.editor.create(document.getElementById("editor"), {
  value: "print('first draft')",
  language: "python",
  ariaLabel: "Code",
});
