import { element, watch } from "./page.js";
import { enteredPairing, enterPairing, installedPairing, loadPairing, parseCode } from "./pairing.js";

const [code, port, problem, saved] = ["#code", "#port", "#problem", "#saved"].map((selector) => element(selector));

/** @param {string} outcome */
async function show(outcome) {
  const [entered, installed] = await Promise.all([enteredPairing(), installedPairing()]);
  const pairing = entered ?? installed;
  code.value = "";
  code.placeholder = pairing ? "Already paired. Paste a code to pair again." : "Paste the code here";
  port.value = `${pairing?.port ?? ""}`;
  element("#reset").hidden = !(entered && installed);
  [problem.textContent, saved.textContent] = ["", outcome];
}

code.oninput = () => (port.value = `${parseCode(code.value)?.port ?? port.value}`);

element("form").onsubmit = async (event) => {
  event.preventDefault();
  const pairing = code.value.trim() ? parseCode(code.value) : await loadPairing();
  if (!pairing) {
    [problem.textContent, saved.textContent] = [
      "That is not a pairing code. Copy the whole line that the command prints.",
      "",
    ];
    return;
  }
  await enterPairing({ secret: pairing.secret, port: port.valueAsNumber || pairing.port });
  await show("Saved.");
};

element("#reset").onclick = async () => {
  await enterPairing(null);
  await show("Back to the installed pairing.");
};

watch();
show("");
