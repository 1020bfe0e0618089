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

  const MOST_POPUPS = 10;
  let watching = true;
  let serial = 0;
  /** The latest work of each request object. */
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
    const pushed = source instanceof WebSocket || source instanceof EventSource;
    const parent = pushed ? "push" : source instanceof XMLHttpRequest ? (recall(workOf, source) ?? "unknown") : "";
    const site = "prepareStackTrace" in Error ? "" : new Error().stack;
    tell(`start\0${id}\0${kind}\0${delay}\0${parent}\0${label}\0${site}`);
  }

  /** @param {any} owner @param {string} name @param {(native: Function, self: any, args: any[]) => unknown} trap */
  function wrap(owner, name, trap) {
    if (typeof owner?.[name] === "function") owner[name] = disguised(owner[name], trap);
  }

  /**
   * @param {any} owner @param {string} name @param {"get" | "set"} side
   * @param {(native: Function, self: any, args: any[]) => unknown} trap
   */
  function wrapAccessor(owner, name, side, trap) {
    const property = owner && getOwnPropertyDescriptor(owner, name);
    if (property?.[side]) defineProperty(owner, name, { ...property, [side]: disguised(property[side], trap) });
  }

  /** @param {Function} native @param {(native: Function, self: any, args: any[]) => unknown} trap @returns {any} */
  const disguised = (native, trap) =>
    new Proxy(native, /** @type {ProxyHandler<Function>} */ ({ __proto__: null, apply: trap }));

  /** When each timer is due, whoever started it. @type {Record<string, number>} */
  const due = Object.create(null);
  const now = unbound(Performance.prototype.now);
  listen(wire, `${channel}:due`, (/** @type {CustomEvent} */ probe) => {
    for (const id in due) if (due[id] < now(wire) + probe.detail) cancel(probe);
  });

  /** The period of each interval. @type {Record<string, number>} */
  const every = Object.create(null);
  listen(wire, `${channel}:round`, (/** @type {CustomEvent} */ { detail: limit }) => {
    let longest = 0;
    for (const id in due) {
      const wait = every[id] ?? due[id] - now(wire);
      if (wait > longest && wait <= limit) longest = wait;
    }
    dispatch(wire, new CustomEvent(`${channel}:internal`, { detail: longest }));
  });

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
          if (kind !== "interval") delete due[id];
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
      due[id] = now(wire) + delay;
      if (kind === "interval") every[id] = delay;
      started(id, kind, delay);
      return handle;
    });
    wrap(window, unschedule, (native, self, args) => {
      if (typeof args[0] === "number") {
        const id = pool + args[0];
        (delete due[id], delete every[id], tell(`drop\0${id}`));
      }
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
  for (const name of ["compile", "compileStreaming", "instantiate", "instantiateStreaming"])
    wrapPromised(window.WebAssembly, name, "body");
  for (const name of ["postTask", "yield"])
    wrapPromised(/** @type {any} */ (window).Scheduler?.prototype, name, "task");
  for (const reader of [ReadableStreamDefaultReader, ReadableStreamBYOBReader])
    wrapPromised(reader.prototype, "read", "chunk");
  wrapPromised(
    Object.getPrototypeOf(/** @type {any} */ (new ReadableStream()).values?.() ?? Object.create({})),
    "next",
    "chunk",
  );
  wrapPromised(ReadableStream.prototype, "pipeTo", "chunk");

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
  wrap(WebSocket.prototype, "send", (native, self, args) => (started("", "socket"), apply(native, self, args)));
  wrapUntil(Worker.prototype, "postMessage", "worker", ["message", "error"]);
  const serviceWorkers = window.isSecureContext && origin !== "null" ? navigator.serviceWorker : undefined;
  if (serviceWorkers) wrapUntil(ServiceWorker.prototype, "postMessage", "worker", ["message"], () => serviceWorkers);
  wrapUntil(IDBDatabase.prototype, "transaction", "task", ["complete", "abort"], (_, transaction) => transaction);
  wrapUntil(IDBFactory.prototype, "open", "task", ["success", "error"], (_, request) => request);
  for (const name of ["readAsText", "readAsDataURL", "readAsArrayBuffer"])
    wrapUntil(FileReader.prototype, name, "task", ["loadend"]);
  for (const name of ["back", "forward", "go"]) wrapUntil(History.prototype, name, "task", ["popstate"], () => window);

  // Framework schedulers hop through message ports, a task at a time. A shared worker's port leads out of the page.
  const sharedPorts = new WeakMap();
  wrapAccessor(window.SharedWorker?.prototype, "port", "get", (native, self, args) => {
    const port = apply(native, self, args);
    remember(sharedPorts, port, true);
    return port;
  });
  wrap(MessagePort.prototype, "postMessage", (native, self, args) => {
    if (watching && recall(sharedPorts, self)) listen(self, "message", work("worker"), { once: true });
    else tell("stir");
    return apply(native, self, args);
  });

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

  // As a popup blocker would. Each tab takes a while to open, and the page waits for each.
  let opened = 0;
  wrap(window, "open", (native, self, args) => {
    if (!opened++) later(window, () => (opened = 0), 0);
    if (opened <= MOST_POPUPS) return apply(native, self, args);
    if (opened === MOST_POPUPS + 1) dispatch(wire, new CustomEvent(`${channel}:popups`));
    return null;
  });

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
    for (const type in probes)
      wrapAccessor(
        owner,
        `on${type}`,
        "set",
        (native, self, args) => (args[0] && mark(self, type), apply(native, self, args)),
      );
  }

  // A custom element may keep its role, name and state in its internals, which only its own world can read.
  wrap(HTMLElement.prototype, "attachInternals", (native, self, args) => {
    const internals = apply(native, self, args);
    listen(self, `${channel}:aria`, (/** @type {CustomEvent} */ { detail: name }) => {
      const value = /^(role|aria[A-Z]\w*)$/.test(name) ? internals[name] : null;
      if (typeof value === "string") dispatch(wire, new CustomEvent(`${channel}:internal`, { detail: value }));
    });
    return internals;
  });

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
