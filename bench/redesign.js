// Redesigns the page around one control, the same way for the same seed. It knows nothing of how healing works.
// The rewordings and opposites are model-written.

/** @this {Element} @returns {string[]} What was done. */
function redesign(seed, name) {
  let state = Math.imul(seed + 1, 2654435761);
  const random = () => {
    state = (state + 0x6d2b79f5) | 0;
    let t = Math.imul(state ^ (state >>> 15), 1 | state);
    t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  };
  const pick = (items) => items[Math.floor(random() * items.length)];
  const CONTROLS = "a[href], button, input:not([type=hidden]), select, textarea, [role=button], [role=combobox]";
  const SYNONYMS = {
    save: ["Store", "Save changes", "Keep"], search: ["Find", "Look up", "Search now"], go: ["Search", "Go now"],
    add: ["Create", "New"], change: ["Edit", "Modify"], delete: ["Remove", "Erase"], next: ["Continue", "Forward"],
    previous: ["Back", "Prev"], view: ["Show", "See"], show: ["View", "Display"], name: ["Full name", "Your name"],
    email: ["E-mail address", "Email address"], notes: ["Comments", "Remarks"], title: ["Heading", "Book title"],
    country: ["Nation", "Country or region"], copies: ["Number of copies", "Stock"], home: ["Start page", "Homepage"],
    choose: ["Pick", "Select"], author: ["Writer", "Author name"], report: ["File", "Submit"], date: ["Day"],
  };
  const OPPOSITES = { save: "Delete", add: "Remove", next: "Previous", previous: "Next", change: "Delete", show: "Hide", choose: "Remove", delete: "Save" };

  const isField = (element) => element.matches("select, textarea, input:not([type=submit], [type=button]), [role=combobox], [role=textbox]");
  const swapWord = (text, table, choose) => {
    const word = text.split(/[^\w]+/).find((each) => Object.hasOwn(table, each.toLowerCase()));
    return word && text.replace(word, choose(table[word.toLowerCase()]));
  };
  const reworded = (element, text) => {
    const plain = text.replace(/[\s:*]+$/, "");
    const frames = isField(element) ? ["Your %", "Enter %", "% (required)", "% details", "Preferred %"] : ["% now", "Go to %", "Open %", "% page", "The %", "% info"];
    return (random() < 0.7 && swapWord(plain, SYNONYMS, pick)) || pick(frames).replace("%", () => plain);
  };
  /** Change whatever gives an element its name. */
  const rename = (element, change) => {
    const root = element.getRootNode();
    const source = root.getElementById(element.getAttribute("aria-labelledby")?.split(" ")[0]) ?? (element.hasAttribute("aria-label") ? null : (element.labels?.[0] ?? (isField(element) ? null : element)));
    const walker = source && document.createTreeWalker(source, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker?.nextNode()) if (walker.currentNode.data.trim() && walker.currentNode.parentElement.checkVisibility() && !walker.currentNode.parentElement.closest("select, textarea")) texts.push(walker.currentNode);
    if (texts.length) {
      const whole = texts.map((node) => node.data).join("").trim();
      texts.forEach((node, index) => (node.data = index ? "" : change(whole)));
      return true;
    }
    const attribute = ["aria-label", ...(isField(element) ? [] : ["value"]), "title", "placeholder"].find((each) => element.getAttribute(each));
    if (attribute) element.setAttribute(attribute, change(element.getAttribute(attribute)));
    return Boolean(attribute);
  };

  const done = [];
  const target = this;
  const oldId = target.id;
  const removes = random() < 0.25;
  /** The control together with its label, so that they move as one. */
  let unit = target.closest("label") ?? target;
  for (let at = unit.parentElement, depth = 0; at && depth < 3 && at !== document.body && !at.matches("td, th") && at.querySelectorAll(CONTROLS).length === 1; at = at.parentElement, depth++) unit = at;

  const fresh = new Map();
  const renamed = (old) => fresh.get(old) ?? fresh.set(old, `x${Math.floor(random() * 36 ** 5).toString(36)}`).get(old);
  const renamesFields = random() < 0.5;
  for (const element of document.querySelectorAll("body, body *")) {
    for (const attribute of ["class", "id", "for", "aria-labelledby", "aria-controls", "data-testid", ...(renamesFields ? ["name"] : [])]) {
      if (element.getAttribute(attribute)) element.setAttribute(attribute, element.getAttribute(attribute).replace(/\S+/g, renamed));
    }
  }
  const restyle = (rules) => {
    for (const rule of rules) {
      if (rule.selectorText) rule.selectorText = rule.selectorText.replace(/([.#])([\w-]+)/g, (whole, mark, old) => (fresh.has(old) ? mark + fresh.get(old) : whole));
      restyle(rule.styleSheet?.cssRules ?? rule.cssRules ?? []);
    }
  };
  for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) restyle(sheet.cssRules);

  if (random() < 0.5) {
    // A look-alike: the opposite or a variant beside the target, or the very same words in a part of its own.
    const decoy = target.cloneNode(true);
    for (const attribute of ["id", "name", "aria-labelledby", "aria-label", "data-testid"]) decoy.removeAttribute(attribute);
    if (decoy.href) decoy.href = "/elsewhere/";
    const elsewhere = random() < 0.35;
    const variant = pick(isField(target) ? ["Confirm %", "Previous %", "% 2", "Internal %", "% of referrer"] : ["% all", "% later", "Undo %", "% archive", "% (legacy)"]);
    const opposite = random() < 0.5 && swapWord(name, OPPOSITES, String);
    const words = elsewhere ? name : opposite || variant.replace("%", () => name);
    if (decoy.matches("input, select, textarea") || isField(decoy)) decoy.setAttribute("aria-label", words);
    else decoy.textContent = words;
    if (elsewhere) {
      const part = document.createElement("section");
      part.append(Object.assign(document.createElement("h2"), { textContent: "Sponsored" }), decoy);
      document.body.append(part);
    } else {
      // A variant in the place of the target and with its id would be the target, reworded, for all that anyone can tell.
      if (oldId && random() < 0.5 && (opposite || !removes)) decoy.id = oldId;
      unit[pick(["before", "after"])](decoy);
    }
    done.push("decoy");
  }
  if (random() < 0.8 && rename(target, (text) => reworded(target, text))) done.push("reworded");
  for (const other of document.querySelectorAll(CONTROLS)) if (other !== target && random() < 0.1) rename(other, (text) => reworded(other, text));
  if (random() < 0.6) {
    const wrapper = document.createElement(pick(["span", "div"]));
    target.replaceWith(wrapper);
    wrapper.append(target);
    if (unit === target) unit = wrapper;
    done.push("wrapped");
  }
  const siblings = [...(unit.parentNode?.children ?? [])].filter((each) => each !== unit && (each.matches(CONTROLS) || each.querySelector(CONTROLS)));
  const near = siblings.filter((each) => Math.abs([...unit.parentNode.children].indexOf(each) - [...unit.parentNode.children].indexOf(unit)) <= 2);
  if (random() < 0.4 && near.length) {
    const other = pick(near);
    other[other.compareDocumentPosition(unit) & Node.DOCUMENT_POSITION_FOLLOWING ? "before" : "after"](unit);
    done.push("moved");
  }
  if (removes) {
    for (const label of [...(target.labels ?? [])]) label.remove();
    unit.remove();
    done.push("removed");
  }
  return done;
}
