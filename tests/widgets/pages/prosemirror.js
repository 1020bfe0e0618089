import { exampleSetup } from "prosemirror-example-setup";
import "prosemirror-menu/style/menu.css";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import "prosemirror-view/style/prosemirror.css";
import { render } from "../shell.js";

render(`<h2>Article</h2><div id="editor" style="border: 1px solid silver"></div>`, () => {
  const { doc } = view.state;
  return { text: doc.textBetween(0, doc.content.size, "\n"), doc };
});
const doc = schema.node("doc", null, [schema.node("paragraph", null, [schema.text("First draft")])]);
const state = EditorState.create({ doc, plugins: exampleSetup({ schema }) });
const view = new EditorView(document.getElementById("editor"), { state });
