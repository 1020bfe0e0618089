import Sortable from "sortablejs";
import { render } from "../shell.js";

const item = (name) => `<li data-id="${name}" style="padding: 12px; border: 1px solid silver">${name}</li>`;
const list = (id, names) => `<ul id="${id}" style="width: 300px">${names.map(item).join("")}</ul>`;

render(
  `<h2>Steps</h2>${list("steps", ["Plan", "Build", "Test", "Ship"])}
   <h2>Fruit</h2>${list("fruit", ["Apple", "Banana", "Cherry", "Damson"])}`,
  () => ({ steps: steps.toArray(), fruit: fruit.toArray() }),
);
// One list for each way of dragging: the browser's own drag and drop, and pointer events.
const steps = Sortable.create(document.getElementById("steps"), { animation: 150 });
const fruit = Sortable.create(document.getElementById("fruit"), { animation: 150, forceFallback: true });
