// The page's one Python, in a worker. Its state is "loading", "ready", or why there is none: "absent", "disk", "failed".

import { ASSETS } from "./loading.js";

const PATIENCE_MILLISECONDS = 30000;

export class Python extends EventTarget {
  state = !globalThis.ascendvizSettings.hasRuntime ? "absent" : location.protocol === "file:" ? "disk" : "loading";

  get isPossible() {
    return this.state === "loading" || this.state === "ready";
  }

  // `firstRequest` is answered before Python counts as ready, so that the first edit finds its modules imported.
  start(firstRequest) {
    if (this.started || !this.isPossible) return;
    this.firstRequest = firstRequest;
    this.worker = new Worker(new URL("worker.js", ASSETS), { type: "module" });
    this.started = this.send(firstRequest).then(
      () => this.become("ready"),
      () => this.become("failed"),
    );
  }

  become(state) {
    this.state = state;
    this.dispatchEvent(new Event("change"));
  }

  // Each request has a channel of its own, so a reply cannot be taken for another's.
  send(request) {
    const { port1, port2 } = new MessageChannel();
    this.worker.postMessage(JSON.stringify(request), [port2]);
    return new Promise((resolve, reject) => {
      port1.onmessage = ({ data }) => (data.fault ? reject(new Error(data.fault)) : resolve(JSON.parse(data.reply)));
      this.worker.onerror = () => reject(new Error("worker.js"));
    });
  }

  // Resolves to the reply, or to the name of what went wrong.
  async ask(request) {
    await this.started;
    if (this.state !== "ready") return "needsPython";
    let timer;
    const overdue = new Promise((resolve) => (timer = setTimeout(resolve, PATIENCE_MILLISECONDS, "tooSlow")));
    const reply = await Promise.race([this.send(request), overdue]).finally(() => clearTimeout(timer));
    if (reply === "tooSlow") {
      this.worker.terminate();
      this.started = null;
      this.become("loading");
      this.start(this.firstRequest);
    }
    return reply;
  }
}
