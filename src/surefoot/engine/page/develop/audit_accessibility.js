// What axe-core finds. Python has put it into this world first.

import { squash } from "../base/folding.js";
import { elementInfo } from "./element_info.js";
/** @import { Fault } from "./element_info.js" */

const MOST_OF_A_RULE = 200;

/** @param {Element | null} root @returns {Promise<Fault[]>} */
export async function accessibilityFaults(root) {
  const options = { resultTypes: ["violations"], elementRef: true, selectors: false, iframes: false, preload: false };
  /** @type {{violations: {id: string, impact: string, help: string, nodes: any[]}[]}} */
  const { violations } = await /** @type {any} */ (globalThis).axe.run(root ?? document, options);
  return violations.flatMap(({ id, impact, help, nodes }) =>
    nodes.slice(0, MOST_OF_A_RULE).map((/** @type {any} */ node) => ({
      rule: id,
      severity: impact,
      problem: help,
      detail: detailOf(node),
      element: elementInfo(node.element),
    })),
  );
}

/** A check that is one of several ways to pass says no more than the rule does. @param {any} node */
function detailOf({ any, all, none }) {
  const contrast = any.find((/** @type {any} */ check) => check.data?.contrastRatio)?.data;
  if (contrast)
    return `${contrast.fgColor} on ${contrast.bgColor} is ${contrast.contrastRatio}:1, and needs ${contrast.expectedContrastRatio}`;
  const checks = [...all, ...none, ...any];
  return checks.length === 1 && checks[0].data && !checks[0].data.isIframe ? squash(checks[0].message) : "";
}
