// What every page shares: a place to render into, and a way to hand the library's own state to the server.

export const app = document.getElementById("app");

export const COUNTRIES = [
  "Argentina", "Brazil", "Canada", "Denmark", "Egypt", "Finland", "Ghana", "Hungary", "India", "Japan", "Kenya",
  "Latvia", "Mexico", "New Zealand", "Nigeria", "Norway", "Oman", "Peru", "Spain", "Uruguay", "Vietnam", "Zambia",
];
export const SIZES = ["Small", "Medium", "Large"];
export const TOPPINGS = ["Basil", "Cheese", "Olives", "Onion", "Peppers"];

export async function save(state) {
  const status = document.getElementById("status");
  status.textContent = "";
  const response = await fetch("save", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(state),
  });
  status.textContent = response.ok ? "Saved" : "Not saved";
}

/** Show `markup` above a Save button that posts whatever `state()` returns. For pages with no framework. */
export function render(markup, state) {
  app.innerHTML = `${markup}<p><button id="save" type="button">Save</button></p>`;
  document.getElementById("save").addEventListener("click", () => save(state()));
}

/** What the server is told of an uploaded file. */
export async function attachment(file) {
  return file ? { name: file.name, content: await file.text() } : null;
}
