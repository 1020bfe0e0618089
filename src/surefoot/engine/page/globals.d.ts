/** The unguessable prefix of the events that the two worlds exchange. `injected.py` binds it around each bundle. */
declare const CHANNEL: string;
/** The table in `values/limits.py`, with its times in milliseconds. */
declare const LIMITS: Record<string, number>;
/** Patterns for the words of a name, from `policy/secret_names.py`. */
declare const SECRET_NAMES: { typed: string; card: string };
/** What `index.js` exports. */
declare var surefoot: Record<string, (...args: any[]) => unknown>;
/** The binding that Python listens to. */
declare var surefootReport: ((news: string) => void) | undefined;

interface HTMLElement {
  editContext: { text: string } | null;
}
