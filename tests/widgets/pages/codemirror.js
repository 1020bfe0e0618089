import { basicSetup, EditorView } from "codemirror";
import { render } from "../shell.js";

render(`<div id="editor" style="border: 1px solid silver"></div>`, () => ({ text: view.state.doc.toString() }));
const view = new EditorView({
  doc: "print('first draft')",
  extensions: [basicSetup, EditorView.contentAttributes.of({ "aria-label": "Code" })],
  parent: document.getElementById("editor"),
});
