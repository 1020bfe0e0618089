// What an element can be found again by in a later run, and the elements that may be it. Python chooses among them.
//
// A fingerprint is taken before every step, so it looks only at the element's surroundings, never at the whole page.

const TEST_ATTRIBUTES = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
const HEADINGS = "h1, h2, h3, h4, h5, h6, legend, caption, [role=heading]";
const NAMED_REGIONS = ":is(form, section, nav, aside, table, dialog, [role]):is([aria-label], [aria-labelledby])";
/** How many elements are passed in search of a neighbour or a heading. */
const REACH = 120;
const MOST_LOOK_ALIKES = 30;
const MOST_CANDIDATES = 4000;

/**
 * A page may have two regions of one name, such as a bar above and below, and then their order is part of it.
 * @param {Element} region
 */
function regionName(region) {
  const name = clip(accessibleName(region, "frame"), 80);
  const siblings = region.hasAttribute("aria-label") ? [...(region.parentElement?.children ?? [])].slice(0, REACH) : [];
  const namesakes = siblings.filter((each) => each.getAttribute("aria-label") === region.getAttribute("aria-label"));
  return namesakes.length > 1 ? `${name}, ${namesakes.indexOf(region) + 1} of ${namesakes.length}` : name;
}

/**
 * The heading, legend, caption or region that an element stands under.
 * @param {Element} element
 */
function sectionOf(element) {
  const said = (/** @type {Element} */ heading) => clip(squash(visibleText(heading, 80)), 80);
  let budget = REACH;
  for (let /** @type {Element | null} */ at = element; at && at !== document.body; at = parentOf(at)) {
    if (at !== element && at.matches(NAMED_REGIONS) && !markedRole(at)) return regionName(at);
    for (let other = at.previousElementSibling; other && budget > 0; other = other.previousElementSibling, budget--) {
      // A heading inside a block with fields or much text of its own is that block's, and not ours.
      const inner =
        other.childElementCount < 6 && !other.matches("tr, li, section, fieldset, article")
          ? other.querySelector(`:scope > :is(${HEADINGS})`)
          : null;
      const heading = other.matches(HEADINGS)
        ? other
        : inner && !other.querySelector(`${NATIVE_FIELDS}, p`)
          ? inner
          : null;
      if (heading && isShown(heading)) return said(heading);
    }
    const first = budget <= 0 && at.parentElement?.firstElementChild;
    if (first && first.matches(HEADINGS)) return said(first);
  }
  return "";
}

/**
 * The name of the nearest control on one side.
 * @param {Element} element
 * @param {"previousNode" | "nextNode"} direction
 */
function controlBeside(element, direction) {
  const walker = document.createTreeWalker(rootOf(element), NodeFilter.SHOW_ELEMENT);
  walker.currentNode = element;
  for (let steps = 0; steps < REACH && walker[direction](); steps++) {
    const other = /** @type {Element} */ (walker.currentNode);
    if (other.localName === "option")
      walker.currentNode =
        (direction === "nextNode" ? other.parentElement?.lastElementChild : other.parentElement?.firstElementChild) ??
        other;
    else if (other.matches(CONTROLS) && !element.contains(other) && !other.contains(element) && isOffered(other))
      return clip(nameOf(other, markedRole(other)), 60);
  }
  return "";
}

/**
 * The row or card that an element belongs to: what it is known by, and all that it says.
 * @param {Element} element
 * @param {string} name
 */
function rowFacts(element, name) {
  const holder = holderOf(element);
  if (!holder || holder.row.matches("nav, [role=navigation]")) return { row: [], cells: [], key: "" };
  const others = (/** @type {string[]} */ texts) => [...new Set(texts)].filter((text) => fold(text) !== fold(name));
  const blocks = steadyText(holder.row);
  const numbered = blocks.slice(0, 4).flatMap((text) => text.match(NUMBERED) ?? []);
  if (holder.lone) {
    // "Invoice 17" beside a button is its subject. In a list that happens to stand nearby, it is not.
    const subject =
      element.matches("a[href]") || blocks.length > 4 || holder.row.querySelector(ROWS) ? [] : others(numbered);
    return { row: subject, cells: subject, key: "" };
  }
  const lead = distinguishingLead(holder.row);
  const row = others([...blocks.slice(0, lead || 1), ...numbered]);
  return {
    row,
    cells: others([...blocks, ...numbered]),
    key: keyAttributes(holder.row),
    setApart: lead > 0 && row.length > 0,
  };
}

/** @param {Element} element */
function positionOf(element) {
  const parts = [];
  for (let /** @type {Element | null} */ at = element; at && at !== document.documentElement; at = at.parentElement) {
    let nth = 1;
    for (let other = at.previousElementSibling; other; other = other.previousElementSibling)
      nth += Number(other.localName === at.localName);
    parts.unshift(CSS.escape(at.localName) + (nth > 1 || at.nextElementSibling ? `:nth-of-type(${nth})` : ""));
  }
  return parts.join(" > ");
}

/** @param {Sighting} sighting */
function fingerprintOf({ element, role, name }) {
  const test = TEST_ATTRIBUTES.find((each) => element.hasAttribute(each));
  const label = labelsOf(element)[0];
  const destination = destinationOf(element);
  return {
    role,
    name: squash(name.replace(TICKING, "")) || name,
    test_id: test ? attribute(element, test) : "",
    test_attribute: test ?? TEST_ATTRIBUTES[0],
    label: label ? clip(contentName(label, element), LONGEST_NAME) : "",
    field: attribute(element, "name"),
    id: element.getAttribute("id") ?? "",
    ...rowFacts(element, name),
    section: sectionOf(element),
    before: controlBeside(element, "previousNode"),
    after: controlBeside(element, "nextNode"),
    tag: element.localName,
    type: element instanceof HTMLInputElement ? element.type : "",
    choice: element.matches("button, [type=checkbox], [type=radio]") ? clip(attribute(element, "value"), 80) : "",
    placeholder: clip(placeholderOf(element), 80),
    href: clip(
      destination.startsWith(`${location.origin}/`) ? destination.slice(location.origin.length) : destination,
      300,
    ),
    classes: clip(attribute(element, "class"), 120),
    path: role === "text" || role === "scroller" ? positionOf(element) : "",
    accessible: markedRole(element) === role && accessibleName(element, role) === name,
    masked: isMasked(element),
  };
}

/**
 * The elements that look just like this one, in as much of the page as is quick to search.
 * @param {Element} element
 */
function lookAlikesOf(element) {
  const shown = labelsOf(element)[0] ?? element;
  const tag = CSS.escape(shown.localName);
  let scope = shown.parentElement;
  while (
    scope?.parentElement &&
    scope.parentElement.querySelector(`:scope > :nth-child(${REACH})`) === null &&
    !scope.parentElement.getElementsByTagName(tag).item(300)
  )
    scope = scope.parentElement;
  const looks = (/** @type {Element} */ each) =>
    [
      each.childElementCount > 5 ? "" : each.textContent?.trim(),
      ...["aria-label", "type", "placeholder"].map((name) => each.getAttribute(name)),
      each.textContent?.trim() ? "" : each.getAttribute("title"),
      each.matches("[type=submit], [type=button]") && each.getAttribute("value"),
    ].join();
  const own = looks(shown);
  const alike = Array.prototype.slice
    .call(scope?.getElementsByTagName(tag) ?? [], 0, 300)
    .filter(
      (each) =>
        each.childElementCount === shown.childElementCount &&
        looks(each) === own &&
        !each.contains(shown) &&
        !shown.contains(each),
    );
  return alike
    .slice(0, MOST_LOOK_ALIKES)
    .map((each) => (each instanceof HTMLLabelElement && each.control) || each)
    .filter(isShown);
}

/**
 * A fingerprint that also says whether the name alone was enough, so that a look-alike cannot later pass for it.
 * @param {Element} element
 */
function recordOf(element) {
  const facts = fingerprintOf(sight(element));
  const isNamesake = (/** @type {Element} */ each) =>
    !(facts.href && destinationOf(each) === destinationOf(element)) &&
    nameOf(each, facts.role) === facts.name &&
    (!facts.row.length || rowFacts(each, facts.name).row.join() === facts.row.join());
  const alike = facts.setApart ? [] : lookAlikesOf(element);
  const shared = Object.entries({ test_id: facts.test_attribute, field: "name", id: "id" }).filter(
    ([, name]) =>
      element.hasAttribute(name) && alike.some((each) => each.getAttribute(name) === element.getAttribute(name)),
  );
  const twins = alike.filter((each) => sectionOf(each) === facts.section && isNamesake(each));
  const nth = twins.filter((each) => each.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING).length;
  return {
    ...facts,
    unique: !twins.length && !alike.some(isNamesake),
    twins: twins.length,
    nth,
    shared: shared.map(([key]) => key),
  };
}

api.fingerprint = onElement(recordOf);

/**
 * As much as is still known of an element that may have left the page.
 * @param {number} id
 */
api.lastFingerprint = (id) => {
  const element = resolve(id);
  if (element instanceof Element) return recordOf(element);
  const was = /** @type {Identity | undefined} */ (element.was);
  return was
    ? { role: was.role, name: was.name, row: was.row.split(" · ").filter((text) => text && text !== was.name) }
    : null;
};

api.frameMark = () => ({ name: window.name, path: /^https?:/.test(location.protocol) ? location.pathname : "" });

/** @param {Sighting[]} sightings @param {string} section */
function offer(sightings, section) {
  const kept = sightings.slice(0, MOST_CANDIDATES);
  const ids = register(kept);
  const candidates = kept.map((each, index) => ({
    number: ids[index],
    behind: Boolean(/** @type {Seen} */ (each).behind),
    ...fingerprintOf(each),
  }));
  const moved = section !== "" && candidates.some((each) => each.section !== section);
  const says = (/** @type {Element} */ each) =>
    fold(each.getAttribute("aria-label") ?? each.textContent ?? "").replace(/\W+$/, "") === fold(section) &&
    isShown(each);
  return {
    candidates,
    hasSection: moved && queryKnown(`${HEADINGS}, ${NAMED_REGIONS}`).some(says),
    mark: api.frameMark(),
    frames: api.frames(),
  };
}

/**
 * Of very many twins, only those near the row's text are worth a fingerprint.
 * @param {Sighting[]} sightings
 * @param {string[]} row
 */
function nearRow(sightings, row) {
  if (sightings.length < 20 || !row.length) return sightings;
  const words = fold(row[0]).match(/[\p{L}\d]+/gu) ?? [];
  return sightings.filter(({ element }) => {
    const text = fold((element.closest("tr, [role=row]") ?? holderOf(element)?.row)?.textContent ?? "");
    return !text || words.every((word) => text.includes(word));
  });
}

/**
 * Every shown element that one of a target's locators matches.
 * @param {{name: string, label: string, text: boolean, selectors: string[], row: string[], section: string}} wanted
 */
api.seek = ({ name, label, text, selectors, row, section }) => {
  if (!document.documentElement) return offer([], "");
  /** @type {Map<Element, Sighting>} */
  const found = new Map();
  const plain = (/** @type {string} */ words) => bare(words.replace(TICKING, "")) || fold(words);
  for (const each of new Set([name, label].filter(Boolean))) {
    const { backdrop } = surveyLayers();
    /** @param {Scan} scan */
    const take = (scan) => {
      const controls = scan.lines.flatMap((line) => line.parts.filter(isSeen));
      for (const seen of controls) if (plain(seen.name) === plain(each)) found.set(seen.element, seen);
      return controls;
    };
    // A long table has thousands of controls of one name, and few rows with the words that set one apart.
    const rarest = (row[0]?.match(/\d+/g) ?? []).reduce((a, b) => (b.length > a.length ? b : a), "") || row[0];
    if (rarest && !text) take(scanFor(rarest, undefined, backdrop));
    if ([...found.keys()].some((element) => element.closest("tr, [role=row]"))) continue;
    const scan = scanFor(each, undefined, backdrop);
    const controls = take(scan);
    if (!text && found.size) continue;
    for (const holder of holdersOfText(scan, each, fold))
      if (!controls.some(({ element }) => contains(element, holder)) && !holder.closest("label"))
        found.set(holder, sight(holder));
  }
  for (const element of selectors.filter(isSelector).flatMap(queryKnown)) {
    if (!found.has(element) && (isShown(element) || labelsOf(element).some(isShown) || element.matches("[type=file]")))
      found.set(element, sight(element));
  }
  const inOrder = nearRow([...found.values()], row).sort((a, b) =>
    a.element.compareDocumentPosition(b.element) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1,
  );
  return offer(inOrder, section);
};

/**
 * Every shown element of these roles, for healing.
 * @param {{roles: string[], row: string[], section: string}} wanted
 */
api.survey = ({ roles, row, section }) => {
  if (!document.documentElement) return offer([], "");
  const scan = new Scan(document.documentElement, { backdrop: surveyLayers().backdrop });
  const controls = scan.lines.flatMap((line) => line.parts.filter(isSeen));
  const taken = new Set(controls.map(({ element }) => element));
  const holders = roles.includes("text") ? [...new Set(scan.texts.flatMap((node) => parentOf(node) ?? []))] : [];
  const texts = holders
    .filter((holder) => !closest(holder, (each) => taken.has(each) || each.localName === "label"))
    .map(sight);
  return offer(
    nearRow(
      [...controls, ...texts].filter(({ role }) => roles.includes(role)),
      row,
    ),
    section,
  );
};
