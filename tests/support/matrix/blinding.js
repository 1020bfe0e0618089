// Runs first in a blinded page. It renames what no rewriting of sources can reach: a label's `for`, and semantics that
// are set through a property such as `ariaHidden` or come over a socket.
(() => {
  const rot13 = (name) => name.replace(/[a-z]/g, (c) => String.fromCharCode(((c.charCodeAt(0) - 84) % 26) + 97));

  function rename(element) {
    for (const { name, value } of [...element.attributes]) {
      if (!/^(aria-.*|role|for)$/.test(name)) continue;
      element.removeAttribute(name);
      element.setAttribute(rot13(name), value);
    }
  }

  new MutationObserver((records) => {
    for (const record of records) {
      if (record.type === "attributes") rename(record.target);
      for (const node of record.addedNodes) {
        if (node instanceof Element) [node, ...node.querySelectorAll("*")].forEach(rename);
      }
    }
  }).observe(document, { subtree: true, childList: true, attributes: true });

  // A click on a label still reaches its control. The browser sees to that if the label holds the control.
  function activate({ currentTarget: label, defaultPrevented }) {
    const control = document.getElementById(label.getAttribute(rot13("for")));
    if (defaultPrevented || label.control || !control?.labels) return;
    control.focus();
    control.click();
  }

  // The listener goes on the label itself, since a library may stop the click there, and only for this one click.
  const arm = ({ target }) => target.closest?.("label")?.addEventListener("click", activate, { once: true });
  addEventListener("click", arm, { capture: true });
})();
