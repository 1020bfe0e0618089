// What is drawn over the page for a screenshot, and taken off again.

/** @type {HTMLElement | undefined} */
let marks;

/**
 * Label boxes of the viewport.
 * @param {{text: string, box: Box}[]} labels
 */
api.mark = (labels) => {
  marks = document.createElement("div");
  marks.popover = "manual"; // The top layer is above modal dialogs too.
  marks.style.cssText = "all:initial;position:absolute;left:0;top:0;pointer-events:none";
  for (const { text, box } of labels) {
    const outline = marks.appendChild(document.createElement("div"));
    outline.style.cssText = `all:initial;position:absolute;outline:1px solid #d0005f;left:${box.left + scrollX}px;top:${box.top + scrollY}px;width:${box.right - box.left}px;height:${box.bottom - box.top}px`;
    const tag = outline.appendChild(document.createElement("span"));
    tag.style.cssText = `all:initial;position:absolute;left:-1px;top:${box.top < 12 ? 0 : -12}px;padding:0 2px;background:#d0005f;color:#fff;font:bold 11px/12px sans-serif`;
    tag.textContent = text;
  }
  document.documentElement.append(marks);
  marks.showPopover();
};

api.unmark = () => marks?.remove();

api.metrics = () => {
  const page = pageScroller();
  return {
    x: scrollX,
    y: scrollY,
    width: innerWidth,
    height: innerHeight,
    pageWidth: page.scrollWidth,
    pageHeight: page.scrollHeight,
    ratio: devicePixelRatio,
  };
};
