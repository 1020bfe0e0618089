// What a site keeps and serves besides its page.

/** Gives null if the store cannot be used. @param {string} store @param {[string, string] | null} change */
export function webStorage(store, change) {
  try {
    const storage = store === "local" ? localStorage : sessionStorage;
    if (change?.[1]) storage.setItem(...change);
    else if (change) storage.removeItem(change[0]);
    const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
    return Object.fromEntries(keys.sort().map((key) => [key, storage.getItem(key)]));
  } catch (error) {
    if (error instanceof DOMException) return null;
    throw error;
  }
}

/** @param {string} url */
export const fetchText = async (url) => (await fetch(url, { redirect: "error" })).text();
