// The only script of ours that runs among the page's own. It tells the isolated world when asynchronous work starts,
// runs and ends, and which elements have listeners. It holds no authority and decides nothing.
//
// The page may replace any built-in later, so everything used after start-up is captured first. Wrappers are proxies,
// which keep the original's name, length and native look.

/** @param {string} channel The unguessable prefix of the events that the two worlds exchange. */
function track(channel) {
  const { apply, getOwnPropertyDescriptor, defineProperty } = Reflect;
  const { CustomEvent, FocusEvent, Error, Proxy, Request, Element, WebSocket, EventSource, XMLHttpRequest } = window;
  /** @param {Function} method @returns {(self: unknown, ...args: unknown[]) => any} */
  const unbound =
    (method) =>
    (self, ...args) =>
      apply(method, self, args);
  /** @param {object} owner @param {string} name */
  const getter = (owner, name) => unbound(getOwnPropertyDescriptor(owner, name)?.get ?? (() => undefined));
  const listen = unbound(EventTarget.prototype.addEventListener);
  const dispatch = unbound(EventTarget.prototype.dispatchEvent);
  const cancel = unbound(Event.prototype.preventDefault);
  const then = unbound(Promise.prototype.then);
  const recall = unbound(WeakMap.prototype.get);
  const remember = unbound(WeakMap.prototype.set);
  const create = unbound(Document.prototype.createElement);
  const append = unbound(Node.prototype.appendChild);
  const later = unbound(setTimeout);
  const nextFrame = unbound(requestAnimationFrame);
  const currentEvent = getter(window, "event");
  const targetOf = getter(Event.prototype, "target");
  const wire = performance; // An event target that both worlds see, and that document.open() does not wipe.

  let watching = true;
  let serial = 0;
  /** The latest work of each request object or socket. */
  const workOf = new WeakMap();
  const openedAs = new WeakMap();
  listen(wire, `${channel}:on`, () => (watching = true));
  listen(wire, `${channel}:off`, () => (watching = false));

  /** @param {string} detail */
  const tell = (detail) => watching && dispatch(wire, new CustomEvent(channel, { detail }));

  /** @param {string} id @param {string} kind @param {number} [delay] @param {string} [label] */
  function started(id, kind, delay = 0, label = "") {
    if (!watching) return;
    const event = currentEvent(window);
    const source = event && targetOf(event);
    const remote = source instanceof XMLHttpRequest || source instanceof WebSocket || source instanceof EventSource;
    const parent = remote ? (recall(workOf, source) ?? "unknown") : "";
    const site = "prepareStackTrace" in Error ? "" : new Error().stack;
    tell(`start\0${id}\0${kind}\0${delay}\0${parent}\0${label}\0${site}`);
  }

  /** @param {any} owner @param {string} name @param {(native: Function, self: any, args: any[]) => unknown} trap */
  function wrap(owner, name, trap) {
    if (typeof owner?.[name] === "function") owner[name] = disguised(owner[name], trap);
  }

  /** @param {Function} native @param {(native: Function, self: any, args: any[]) => unknown} trap @returns {any} */
  const disguised = (native, trap) =>
    new Proxy(native, /** @type {ProxyHandler<Function>} */ ({ __proto__: null, apply: trap }));

  /**
   * @param {string} schedule
   * @param {string} unschedule
   * @param {string} kind
   * @param {string} pool Handles are unique within a pool.
   */
  function wrapScheduler(schedule, unschedule, kind, pool) {
    wrap(window, schedule, (native, self, args) => {
      if (!args.length) return apply(native, self, args);
      const callback = args[0];
      const delay = typeof args[1] === "number" || typeof args[1] === "string" ? +args[1] || 0 : 0;
      if (typeof callback === "function") {
        args[0] = /** @this {unknown} @param {unknown[]} given */ function (...given) {
          tell(`run\0${id}`);
          try {
            return apply(callback, this, given);
          } finally {
            tell(`ran\0${id}`);
          }
        };
      }
      const handle = apply(native, self, args);
      const id = pool + handle;
      if (typeof callback !== "function") later(window, () => tell(`drop\0${id}`), delay);
      started(id, kind, delay);
      return handle;
    });
    wrap(window, unschedule, (native, self, args) => {
      if (typeof args[0] === "number") tell(`drop\0${pool}${args[0]}`);
      return apply(native, self, args);
    });
  }
  wrapScheduler("setTimeout", "clearTimeout", "timer", "t");
  wrapScheduler("setInterval", "clearInterval", "interval", "t");
  wrapScheduler("requestAnimationFrame", "cancelAnimationFrame", "frame", "f");
  wrapScheduler("requestIdleCallback", "cancelIdleCallback", "task", "i");

  /**
   * Start work that has no handle, and return the function that ends it.
   * @param {string} kind
   * @param {string} [label]
   * @param {object} [owner]
   */
  function work(kind, label, owner) {
    const id = `w${++serial}`;
    started(id, kind, 0, label);
    if (owner) remember(workOf, owner, id);
    return () => (tell(`run\0${id}`), tell(`ran\0${id}`));
  }

  /** @param {any} owner @param {string} name @param {string} kind @param {(args: any[]) => string} [describe] */
  function wrapPromised(owner, name, kind, describe) {
    wrap(owner, name, (native, self, args) => {
      const promise = apply(native, self, args);
      const end = work(kind, describe?.(args));
      // The page gets the derived promise, so that a rejection that it ignores is still reported as unhandled.
      return then(
        promise,
        (/** @type {unknown} */ value) => (end(), value),
        (/** @type {unknown} */ error) => {
          end();
          throw error;
        },
      );
    });
  }
  /** @param {unknown} body */
  const bodyText = (body) => (typeof body === "string" && body.length < 2000 ? body : "");
  wrapPromised(window, "fetch", "request", (args) => {
    const request = args[0] instanceof Request ? args[0] : { method: "GET", url: args[0] };
    return `${args[1]?.method ?? request.method}\n${request.url}\n${bodyText(args[1]?.body)}`;
  });
  for (const name of ["json", "text", "blob", "arrayBuffer", "formData", "bytes"])
    wrapPromised(Response.prototype, name, "body");
  for (const name of ["text", "arrayBuffer"]) wrapPromised(Blob.prototype, name, "task");
  for (const name of ["digest", "encrypt", "decrypt", "sign", "deriveKey", "deriveBits"])
    wrapPromised(window.SubtleCrypto?.prototype, name, "task");
  for (const name of ["postTask", "yield"])
    wrapPromised(/** @type {any} */ (window).Scheduler?.prototype, name, "task");
  wrapPromised(ReadableStreamDefaultReader.prototype, "read", "reply");

  /**
   * Follow a call until `subject` fires one of `events`.
   * @param {any} owner
   * @param {string} name
   * @param {string} kind
   * @param {string[]} events
   * @param {(self: any, result: any) => EventTarget} [subject]
   * @param {(self: any, args: any[]) => string} [describe]
   */
  function wrapUntil(owner, name, kind, events, subject = (self) => self, describe) {
    wrap(owner, name, (native, self, args) => {
      const result = apply(native, self, args);
      if (!watching) remember(workOf, self, "earlier");
      else if (!(self instanceof XMLHttpRequest) || self.readyState !== 4) {
        const end = work(kind, describe?.(self, args), self);
        for (let index = 0; index < events.length; index++)
          listen(subject(self, result), events[index], end, { once: true });
      }
      return result;
    });
  }
  wrap(XMLHttpRequest.prototype, "open", (native, self, args) => {
    const result = apply(native, self, args);
    remember(openedAs, self, `${args[0]}\n${args[1]}`);
    return result;
  });
  wrapUntil(
    XMLHttpRequest.prototype,
    "send",
    "request",
    ["loadend"],
    undefined,
    (self, args) => `${recall(openedAs, self)}\n${bodyText(args[0])}`,
  );
  wrapUntil(WebSocket.prototype, "send", "reply", ["message", "close"]);
  wrapUntil(Worker.prototype, "postMessage", "reply", ["message", "error"]);
  wrapUntil(IDBDatabase.prototype, "transaction", "task", ["complete", "abort"], (_, transaction) => transaction);
  wrapUntil(IDBFactory.prototype, "open", "task", ["success", "error"], (_, request) => request);
  for (const name of ["readAsText", "readAsDataURL", "readAsArrayBuffer"])
    wrapUntil(FileReader.prototype, name, "task", ["loadend"]);
  for (const name of ["back", "forward", "go"]) wrapUntil(History.prototype, name, "task", ["popstate"], () => window);

  // Framework schedulers hop through message ports, a task at a time.
  wrap(MessagePort.prototype, "postMessage", (native, self, args) => (tell("stir"), apply(native, self, args)));

  /**
   * These call back around the next frame.
   * @param {any} owner
   * @param {string} name
   */
  const wrapFramed = (owner, name) =>
    wrap(owner, name, (native, self, args) => {
      const result = apply(native, self, args);
      if (watching) {
        const end = work("frame");
        nextFrame(window, () => nextFrame(window, end));
      }
      return result;
    });
  wrapFramed(IntersectionObserver.prototype, "observe");
  wrapFramed(ResizeObserver.prototype, "observe");
  wrapFramed(Document.prototype, "startViewTransition");

  // An element that has a listener of interest answers the isolated world's probe for that kind by cancelling it.
  /** @type {Record<string, string>} */
  const probes = Object.assign(Object.create(null), {
    click: "press",
    dblclick: "press",
    mousedown: "press",
    mouseup: "press",
    pointerdown: "press",
    pointerup: "press",
    change: "change",
    input: "input",
    keyup: "key",
    keypress: "key",
    transitionend: "motion",
    animationend: "motion",
  });
  /** @param {Event} probe */
  const answer = (probe) => cancel(probe);
  /** @param {unknown} target @param {unknown} type */
  function mark(target, type) {
    if (typeof type === "string" && probes[type] && target instanceof Element)
      listen(target, `${channel}:${probes[type]}`, answer);
  }
  wrap(
    EventTarget.prototype,
    "addEventListener",
    (native, self, args) => (mark(self, args[0]), apply(native, self, args)),
  );
  for (const owner of [HTMLElement.prototype, SVGElement.prototype]) {
    for (const type in probes) {
      const property = getOwnPropertyDescriptor(owner, `on${type}`);
      if (!property?.set) continue;
      const set = disguised(
        property.set,
        (native, self, args) => (args[0] && mark(self, type), apply(native, self, args)),
      );
      defineProperty(owner, `on${type}`, { ...property, set });
    }
  }

  // No event may carry a node out of a closed root. So the isolated world is first shown a loose node, which is then
  // put into the still empty root for it to look around from and remove.
  wrap(Element.prototype, "attachShadow", (native, self, args) => {
    const root = apply(native, self, args);
    const scout = create(document, "span");
    dispatch(wire, new FocusEvent(`${channel}:scout`, { relatedTarget: scout }));
    append(root, scout);
    if (dispatch(wire, new CustomEvent(`${channel}:root`, { cancelable: true }))) scout.remove();
    return root;
  });
}

track(CHANNEL);
