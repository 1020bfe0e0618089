// A form's fields hide its members: with <input name="children"> in it, `form.children` is that input, in every world,
// and nothing can be defined on the form to prevent it. So each member below gets a second name that ends in "$", and
// injected.py puts that name wherever a script has the member after a dot. That goes for strings and regular
// expressions too, so write a class of one of these names as `[class~=title]`.

/** The members of elements that the scripts use. A test says when one is missing. */
const ELEMENT_MEMBERS = `
  addEventListener append appendChild ariaChecked ariaColIndex ariaColSpan ariaLevel ariaRowCount ariaRowSpan
  assignedSlot baseURI blur checkVisibility childElementCount childNodes children classList className clientHeight
  clientLeft clientTop clientWidth cloneNode closest compareDocumentPosition contains currentCSSZoom dir dispatchEvent
  editContext firstChild firstElementChild focus getAnimations getAttribute getAttributeNames getBoundingClientRect
  getClientRects getElementsByClassName getElementsByTagName getRootNode hasAttribute hidden id innerText isConnected
  isContentEditable lastElementChild localName matches nextElementSibling nextSibling nodeType offsetHeight offsetWidth
  parentElement parentNode part popover previousElementSibling querySelector querySelectorAll remove role scroll
  scrollBy scrollHeight scrollIntoView scrollLeft scrollTo scrollTop scrollWidth shadowRoot showPopover style
  textContent title`;

for (const name of ELEMENT_MEMBERS.trim().split(/\s+/)) {
  for (const { prototype } of [EventTarget, Node, Element, HTMLElement]) {
    const member = Object.getOwnPropertyDescriptor(prototype, name);
    if (member) Object.defineProperty(prototype, `${name}$`, member);
  }
  // On whatever is no element, the second name leads back to the first.
  Object.defineProperty(Object.prototype, `${name}$`, {
    configurable: true,
    get() {
      return this[name];
    },
    set(value) {
      this[name] = value;
    },
  });
}
