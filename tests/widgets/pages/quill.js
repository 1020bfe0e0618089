import Quill from "quill";
import "quill/dist/quill.snow.css";
import { render } from "../shell.js";

render(`<h2>Message</h2><div id="editor"><p>First draft</p></div>`, () => ({
  text: quill.getText(),
  ops: quill.getContents().ops,
}));
const quill = new Quill("#editor", { theme: "snow" });
