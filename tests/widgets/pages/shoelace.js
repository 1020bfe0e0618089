import "@shoelace-style/shoelace/dist/components/button/button.js";
import "@shoelace-style/shoelace/dist/components/checkbox/checkbox.js";
import "@shoelace-style/shoelace/dist/components/input/input.js";
import "@shoelace-style/shoelace/dist/components/option/option.js";
import "@shoelace-style/shoelace/dist/components/select/select.js";
import "@shoelace-style/shoelace/dist/components/switch/switch.js";
import "@shoelace-style/shoelace/dist/components/textarea/textarea.js";
import "@shoelace-style/shoelace/dist/themes/light.css";
import { app, save, SIZES } from "../shell.js";

app.innerHTML = `
  <form class="fields">
    <sl-input name="name" label="Name"></sl-input>
    <sl-select name="size" label="Size">
      ${SIZES.map((size) => `<sl-option value="${size}">${size}</sl-option>`).join("")}
    </sl-select>
    <sl-textarea name="notes" label="Notes"></sl-textarea>
    <sl-checkbox name="subscribe">Subscribe</sl-checkbox>
    <sl-switch name="express">Express delivery</sl-switch>
    <sl-button type="submit" variant="primary">Save</sl-button>
  </form>`;

const field = (name) => app.querySelector(`[name=${name}]`);
app.querySelector("form").addEventListener("submit", (event) => {
  event.preventDefault();
  save({
    name: field("name").value,
    size: field("size").value,
    notes: field("notes").value,
    subscribe: field("subscribe").checked,
    express: field("express").checked,
  });
});
