// Where the values of typed fields stand. Every candidate is reported: Python parses them, and refuses a tie.

import * as dom from "../base/dom.js";
import { labelKey, squash } from "../base/folding.js";
import { frameIndex } from "../base/frames.js";
import {
  childrenOf,
  closest,
  contains,
  flowsInline,
  isElement,
  isFrame,
  isRendered,
  isText,
  parentOf,
  queryAll,
  styleOf,
  walk,
} from "../base/tree.js";
import { labelledControl } from "../model/roles.js";
import { isConcealed } from "../model/states.js";
import { gridOf, isGrid, isGridCell, isGridRow } from "../model/tables.js";
import { UNSPOKEN, visibleText } from "../model/text.js";
import { register, sight } from "../target/refs.js";
import { shownValueOf } from "./read.js";
import { clipDataUrls } from "./read_html.js";
/** @import { Grid } from "../model/tables.js" */

/**
 * @typedef {object} FieldPlan
 * @property {"value" | "record" | "list"} kind
 * @property {string} css
 * @property {string} label A column's header, or the label next to the value.
 * @property {string} attribute
 * @property {FieldPlan[]} parts A record's fields, or a list's one kind of item.
 * @typedef {{element: Element, text?: string}} FieldHit `text` is set when the value is only a part of the element.
 * @typedef {{names: string[][], row: (Element | undefined)[]}} FieldRow A table row, with each column's headers.
 */

/** What an element says, with the values of any fields in it. @param {Element} element */
function spokenValueOf(element) {
  const own = shownValueOf(element);
  if (own !== null) return own;
  const fields = queryAll("input, select, textarea", element).filter(
    (field) => isRendered(field) && !dom.matches(field, "[type=checkbox], [type=radio], [type=submit], [type=button]"),
  );
  return [visibleText(element, Infinity, true), ...fields.map(shownValueOf)].join(" ").trim();
}

class FieldFinder {
  /** @type {Map<Element, {grid: Grid, names: string[][], rows: Map<Element | null, FieldRow>} | null>} */
  tables = new Map();
  /** The reports on each element, which still lack its number. @type {Map<Element, {id: number}[]>} */
  cited = new Map();
  /** @type {Map<Node, Node | undefined>} */
  followers = new Map();
  /** Rows that virtual grids say they have, beyond those that were read. */
  undrawn = 0;

  /** @param {FieldPlan} plan @param {Element} scope @param {FieldRow} [row] @returns {unknown[]} */
  find(plan, scope, row) {
    if (plan.kind === "value")
      return this.hits(plan, scope, row).map((hit) => this.cite(this.report(hit, plan.attribute)));
    const [item] = plan.parts;
    if (plan.kind === "record") {
      if (!plan.css) return [plan.parts.map((part) => this.find(part, scope, row))];
      return this.select(plan.css, scope)
        .filter((each) => !this.isHeaderRow(each))
        .map((each) => plan.parts.map((part) => this.find(part, each, this.rowOf(each))));
    }
    if (item.kind === "record" && item.css) return [this.find(item, scope)];
    const labels = (item.kind === "value" ? [item] : item.parts).filter((part) => !part.css).map((part) => part.label);
    const tables = row ? [] : this.tablesWith(labels, scope);
    if (!tables.length && item.kind === "value") return [this.find(item, scope, row)];
    return tables.map((rows) =>
      rows.flatMap(([element, each]) => this.find(item, /** @type {Element} */ (element), each)),
    );
  }

  /** @param {string} css @param {Element} scope @param {boolean} [hiddenToo] */
  select(css, scope, hiddenToo) {
    const inside = queryAll(css, scope);
    return (inside.length || !dom.matches(scope, css) ? inside : [scope]).filter(
      (each) => hiddenToo || (isRendered(each) && styleOf(each).visibility === "visible"),
    );
  }

  /** @param {Element} element */
  table(element) {
    if (!this.tables.has(element)) {
      const grid = gridOf(element);
      // Old pages write their header row with <td>, so a table with no header offers its first row as one.
      const head = grid?.rows.slice(0, grid.head || 1) ?? [];
      const names = Array.from(head.at(-1) ?? [], (_, x) =>
        [...new Set(head.map((row) => row[x]))].map((cell) => (cell ? visibleText(cell) : "")),
      );
      const rows = new Map();
      const seen = new Set();
      for (const row of grid?.rows.slice(head.length) ?? []) {
        const own = row.find((cell) => cell && !seen.has(cell));
        for (const cell of row) seen.add(cell);
        // A band across the whole table, a total under it, or a row of blank filter boxes is no record.
        const band = row.length > 1 && row.every((cell) => cell === row[0]);
        const says = row.some(
          (cell) => cell && (dom.textContent(cell)?.trim() || spokenValueOf(cell) || dom.querySelector(cell, "img, a")),
        );
        if (own && says && !band && dom.localName(dom.parentElement(dom.parentElement(own))) !== "tfoot")
          rows.set(closest(own, isGridRow), { names, row });
      }
      this.tables.set(element, grid && { grid, names, rows });
    }
    return this.tables.get(element);
  }

  /** @param {Element} element */
  tableAround(element) {
    const table = closest(element, isGrid);
    return table && this.table(table);
  }

  /** @param {Element} element */
  rowOf(element) {
    return this.tableAround(element)?.rows.get(element);
  }

  /** @param {Element} element */
  isHeaderRow(element) {
    const grid = isGridRow(element) && this.tableAround(element)?.grid;
    return grid && grid.rows.slice(0, grid.head).some((row) => row.some((cell) => cell && contains(element, cell)));
  }

  /**
   * The columns that a label names: by a whole header if any fits, else by a header's first words.
   * @param {string[][]} names
   * @param {string} label
   */
  columns(names, label) {
    const key = labelKey(label);
    /** @param {(headers: string[]) => boolean} test */
    const where = (test) => names.flatMap((headers, x) => (test(headers) ? [x] : []));
    const whole = where((headers) => [headers.join(" "), ...headers].some((header) => labelKey(header) === key));
    return whole.length
      ? whole
      : where((headers) => headers.some((header) => labelKey(header.split(/[(\[,]/)[0]) === key));
  }

  /**
   * The rows of each of the tables that have the most of these columns.
   * @param {string[]} labels
   * @param {Element} scope
   */
  tablesWith(labels, scope) {
    const candidates = [scope, ...queryAll("table, [role=table], [role=grid], [role=treegrid]", scope)].filter(
      (each) => isGrid(each) && isRendered(each),
    );
    const scored = candidates.flatMap((element) => {
      const table = this.table(element);
      const score = table ? labels.filter((label) => this.columns(table.names, label).length).length : 0;
      // A grid's wrapper and the <table> inside it are one table.
      const wrapped = candidates.some(
        (outer) => outer !== element && dom.localName(outer) !== "table" && contains(outer, element),
      );
      return table && score && !wrapped
        ? [{ score, rows: [...table.rows], undrawn: Number(dom.ariaRowCount(element)) - table.grid.rows.length }]
        : [];
    });
    const best = Math.max(...scored.map(({ score }) => score));
    const chosen = scored.filter(({ score }) => score === best);
    for (const { undrawn } of chosen) this.undrawn += Math.max(0, undrawn || 0);
    return chosen.map(({ rows }) => rows);
  }

  /** @param {FieldPlan} plan @param {Element} scope @param {FieldRow} [row] @returns {FieldHit[]} */
  hits(plan, scope, row) {
    if (plan.css) return this.select(plan.css, scope, Boolean(plan.attribute)).map((element) => ({ element }));
    const columns = row ? this.columns(row.names, plan.label) : [];
    if (row && columns.length) return columns.flatMap((x) => (row.row[x] ? [{ element: row.row[x] }] : []));
    const key = labelKey(plan.label);
    /** @type {FieldHit[]} */
    const labelled = [];
    /** @type {FieldHit[]} */
    const named = [];
    walk(scope, (node) => {
      if (isText(node)) labelled.push(...this.labelledBy(node, key, scope));
      if (!isElement(node) || UNSPOKEN.has(dom.localName(node)) || !isRendered(node)) return false;
      const field = shownValueOf(node) !== null;
      const names = field ? ["aria-label", "placeholder", "name", "id"] : ["itemprop", "data-testid", "id"];
      if (
        [...names.map((name) => dom.getAttribute(node, name)), ...dom.classList(node)].some(
          (name) => name && labelKey(name) === key,
        )
      )
        named.push({ element: node });
      return !field;
    });
    return (labelled.length ? labelled : named).filter(
      ({ element }) => isRendered(element) && styleOf(element).visibility === "visible",
    );
  }

  /**
   * The values that a text labels, if it is the label sought.
   * @param {Text} text
   * @param {string} key
   * @param {Element} scope
   * @returns {FieldHit[]}
   */
  labelledBy(text, key, scope) {
    const parent = parentOf(text);
    const [, label, rest] = /^([^:：]*)[:：]?([^]*)$/.exec(text.data) ?? [];
    if (
      !parent ||
      labelKey(label) !== key ||
      closest(parent, (each) => dom.matches(each, "nav, a[href]") && !dom.closest(each, "th, dt"))
    )
      return [];
    const control = labelledControl(parent);
    if (control) return [{ element: control }];
    if (rest.trim() && !dom.firstElementChild(parent)) return [{ element: parent, text: squash(rest) }];
    const cell = closest(parent, isGridCell);
    const table = cell && this.tableAround(cell);
    if (table?.grid.rows.slice(0, table.grid.head).some((row) => row.includes(cell ?? undefined))) {
      const x = table.grid.rows[table.grid.head - 1].indexOf(cell ?? undefined);
      return [...table.rows.values()].flatMap(({ row }) => (row[x] ? [{ element: row[x] }] : []));
    }
    // The value is the next thing that says anything, beside the label or beside a wrapper that holds only the label.
    /** @type {Node} */
    let at = text;
    for (let outer; at !== scope && (outer = parentOf(at)); at = outer) {
      const hit = this.lineAfter(at, outer, at === text ? rest : "");
      if (hit) return [hit];
      if (isGridRow(outer) || labelKey(visibleText(outer, 200)) !== key) break;
    }
    return [];
  }

  /**
   * The first block after `start`, or the text up to the end of the line.
   * @param {Node} start
   * @param {Element} outer
   * @param {string} text
   * @returns {FieldHit | null}
   */
  lineAfter(start, outer, text) {
    const tidy = () => squash(text).replace(/^[:：*]\s*/, "");
    /** @type {Element | undefined} */
    let first;
    for (let node = this.following(start, outer); node; node = this.following(node, outer)) {
      if (isText(node)) text += node.data;
      if (!isElement(node) || !isRendered(node)) continue;
      const said = spokenValueOf(node);
      const apart = dom.localName(node) === "br" || !flowsInline(styleOf(node));
      if (tidy() && (apart || /[:：]$/.test(said))) break;
      if (dom.matches(node, "dt, label")) break;
      const holdsValue =
        shownValueOf(node) !== null || dom.matches(node, "dd") || (said ? apart && said !== ":" : isGridCell(node));
      if (holdsValue && !tidy()) return { element: node };
      text += said;
      if (said) first ??= node;
    }
    if (!tidy()) return null;
    return first && squash(spokenValueOf(first)) === tidy() ? { element: first } : { element: outer, text: tidy() };
  }

  /**
   * What is drawn next in `outer`. Slots make that differ from `nextSibling`.
   * @param {Node} node
   * @param {Element} outer
   */
  following(node, outer) {
    if (!this.followers.has(node))
      childrenOf(outer).forEach((child, index, all) => this.followers.set(child, all[index + 1]));
    return this.followers.get(node);
  }

  /** @param {{element: Element}} report */
  cite({ element, ...facts }) {
    const report = { id: 0, ...facts };
    if (!this.cited.has(element)) this.cited.set(element, []);
    this.cited.get(element)?.push(report);
    return report;
  }

  /** Number the elements together: one at a time, each would be compared with the whole page. */
  numberCited() {
    const ids = register([...this.cited.keys()].map(sight));
    [...this.cited.values()].forEach((reports, index) => reports.forEach((report) => (report.id = ids[index])));
  }

  /** @param {FieldHit} hit @param {string} attribute */
  report({ element, text }, attribute) {
    /** The element, or the only one in it, that matches. @param {string} css */
    const sole = (css) => {
      const found = dom.matches(element, css) ? [element] : dom.querySelectorAll(element, css);
      return found.length === 1 ? found[0] : null;
    };
    const holder = attribute ? (sole(`[${CSS.escape(attribute)}]`) ?? element) : element;
    if (
      dom.matches(holder, "input[type=hidden i]") ||
      [holder, ...dom.querySelectorAll(holder, "input, textarea")].some(isConcealed)
    ) {
      return { element, text: "", concealed: true };
    }
    if (attribute) {
      const value = attribute === "srcdoc" ? "" : (dom.getAttribute(holder, attribute) ?? "");
      const address = value && ["href", "src"].includes(attribute) && URL.canParse(value, dom.baseURI(holder));
      return { element: holder, text: clipDataUrls(address ? new URL(value, dom.baseURI(holder)).href : value) };
    }
    const box = text === undefined ? sole("input[type=checkbox], input[type=radio], [aria-checked]") : null;
    const checked = box ? (box instanceof HTMLInputElement ? box.checked : dom.ariaChecked(box) === "true") : undefined;
    return {
      element,
      text:
        text ?? ((box === element ? "" : spokenValueOf(element)) || (box ? (checked ? "checked" : "unchecked") : "")),
      checked,
      datetime: text === undefined ? dom.getAttribute(sole("time[datetime]"), "datetime") : undefined,
    };
  }
}

export const readFields = (
  /** @type {Element | null} */ root,
  /** @type {FieldPlan} */ plan,
  /** @type {string[]} */ selectors,
) => {
  const invalid = selectors.find((css) => !CSS.supports(`selector(:is(${css}))`));
  if (invalid !== undefined) return { invalid };
  const scope = root ?? document.documentElement;
  const finder = new FieldFinder();
  const found = finder.find(plan, scope, finder.rowOf(scope));
  finder.numberCited();
  return {
    found,
    undrawn: finder.undrawn,
    language: dom.getAttribute(document.documentElement, "lang") ?? "",
    frames: [scope, ...queryAll("iframe, frame", scope)]
      .filter((each) => isFrame(each) && isRendered(each))
      .map((each) => frameIndex(each)),
  };
};
