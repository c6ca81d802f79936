// The parts of anywidget and JupyterLab that the widget uses. Other front ends have no `kernel` or `context`.

export interface Output {
  metadata: { ascendviz?: { name: string; edition: number } };
}

export interface Notebook {
  cells: Iterable<{
    outputs?: { length: number; get(index: number): Output; set(index: number, output: Output): void };
  }>;
}

interface Signal {
  connect(slot: () => void): void;
  disconnect(slot: () => void): void;
}

export interface Model {
  get(name: "markup"): string;
  get(name: "kernel_gone"): Record<string, string>;
  on(event: string, handler: (message: never) => void): void;
  send(message: object): void;
  widget_manager: {
    kernel?: { id: string; status: string; connectionStatus: string } | null;
    context?: {
      model: Notebook;
      sessionContext: Record<"statusChanged" | "kernelChanged" | "connectionStatusChanged", Signal>;
    };
  };
}
