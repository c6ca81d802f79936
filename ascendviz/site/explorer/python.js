// The page's one Python, in a worker.

/** @import { Reply } from "./types.js" */
import { ASSETS } from "./loading.js";

const PATIENCE_MILLISECONDS = 30000;

export class Python extends EventTarget {
  /** @type {"loading" | "ready" | "absent" | "disk" | "failed"} */
  state = !globalThis.ascendvizSettings.hasRuntime ? "absent" : location.protocol === "file:" ? "disk" : "loading";
  /** @type {Promise<Worker | undefined> | undefined} */
  #started;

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
   * Resolves to the reply, or to the name of what went wrong.
   * @param {object} request
   * @returns {Promise<Reply | "needsPython" | "tooSlow">}
   */
  async ask(request) {
    const started = this.start();
    const worker = await started;
    if (!worker) return "needsPython";
    let timer = 0;
    const overdue = new Promise((resolve) => {
      timer = setTimeout(resolve, PATIENCE_MILLISECONDS, "tooSlow");
    });
    const reply = await Promise.race([send(worker, request), overdue]).finally(() => clearTimeout(timer));
    if (reply === "tooSlow" && started === this.#started) {
      worker.terminate();
      this.#become("loading");
      this.#started = this.#boot();
    }
    return reply;
  }
}

/**
 * Each request has a channel of its own, so a reply cannot be taken for another's. `null` only waits for the start.
 * @param {Worker} worker
 * @param {object | null} request
 */
function send(worker, request) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(request && JSON.stringify(request), [port2]);
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data }) => (data.fault ? reject(new Error(data.fault)) : resolve(JSON.parse(data.reply)));
    worker.onerror = () => reject(new Error("worker.js"));
  });
}
