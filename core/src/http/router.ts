import type { Result } from "hono/router";
import { TrieRouter } from "hono/router/trie-router";

/** Hono's quicker router refuses `/jobs/batch` beside `/jobs/:id`. This one searches only once for a route with no parameter. */
export class Router<Handler> extends TrieRouter<Handler> {
  /** By method and path. */
  readonly #fixed = new Map<string, Map<string, Result<Handler> | undefined>>();

  override add(method: string, path: string, handler: Handler): void {
    super.add(method, path, handler);
    if (!/[:*]/.test(path)) this.#fixed.set(method, (this.#fixed.get(method) ?? new Map()).set(path, undefined));
  }

  override match(method: string, path: string): Result<Handler> {
    const paths = this.#fixed.get(method);
    const known = paths?.get(path);
    if (known) return known;
    const found = super.match(method, path);
    if (paths?.has(path)) paths.set(path, found);
    return found;
  }
}
