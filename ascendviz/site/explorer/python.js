// The page's one Python, in a worker.

/** @import { Reply } from "./types.js" */
import { ASSETS } from "./loading.js";

/**
 * @typedef {"needsPython" | "tooSlow" | "stopped"} Failure
 * @typedef {object} CallOptions
 * @property {Uint8Array} [bytes] a file, which `answer` gets as a second argument, a memoryview
 * @property {AbortSignal} [signal] stops the call, by starting Python afresh
 */

const PATIENCE_MILLISECONDS = 30000;

export class Python extends EventTarget {
  /** @type {"loading" | "ready" | "absent" | "disk" | "failed"} */
  state = !globalThis.ascendvizSettings.hasRuntime ? "absent" : location.protocol === "file:" ? "disk" : "loading";
  /** @type {Promise<Worker | undefined> | undefined} */
  #started;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  get isPossible() {
    return this.state === "loading" || this.state === "ready";
  }

  start() {
    if (this.isPossible) this.#started ??= this.#boot();
    return this.#started;
  }

  async #boot() {
    const worker = new Worker(new URL("worker.js", ASSETS), { type: "module" });
    try {
      await send(worker, null);
      this.#become("ready");
      return worker;
    } catch {
      this.#become("failed");
      return undefined;
    }
  }

  /** @param {Python["state"]} state */
  #become(state) {
    this.state = state;
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Asks for an explorer's next frame.
   * @param {object} request
   * @returns {Promise<Reply | Failure>}
   */
  ask(request) {
    return this.call("ascendviz.site.explorer.frames", request);
  }

  /**
   * Calls the module's `answer`, which takes and returns JSON, and resolves to the reply or to what went wrong.
   * Calls take turns, so that stopping one loses no other.
   * @template T
   * @param {string} module
   * @param {object} request
   * @param {CallOptions} [options]
   * @returns {Promise<T | Failure>}
   */
  call(module, request, options = {}) {
    const reply = this.#last.then(() => this.#call(module, request, options));
    this.#last = reply.catch(() => {});
    return reply;
  }

  /**
   * @param {string} module
   * @param {object} request
   * @param {CallOptions} options
   */
  async #call(module, request, { bytes, signal }) {
    const worker = await this.start();
    if (!worker) return "needsPython";
    if (signal?.aborted) return "stopped";
    let timer = 0;
    const cutShort = new Promise((resolve) => {
      timer = setTimeout(resolve, PATIENCE_MILLISECONDS, "tooSlow");
      signal?.addEventListener("abort", () => resolve("stopped"));
    });
    const answered = send(worker, { module, request: JSON.stringify(request), bytes });
    const reply = await Promise.race([answered, cutShort]).finally(() => clearTimeout(timer));
    if (reply === "tooSlow" || reply === "stopped") this.restart();
    return reply;
  }

  restart() {
    this.#started?.then((worker) => worker?.terminate());
    this.#become("loading");
    this.#started = this.#boot();
  }
}

/**
 * Each request has a channel of its own, so a reply cannot be taken for another's. `null` only waits for the start.
 * @param {Worker} worker
 * @param {object | null} request
 */
function send(worker, request) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(request, [port2]);
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data }) => (data.fault ? reject(new Error(data.fault)) : resolve(JSON.parse(data.reply)));
    worker.onerror = () => reject(new Error("worker.js"));
  });
}
