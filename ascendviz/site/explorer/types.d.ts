// What frames.py, live.py and assets.py hand to the scripts.

export interface Problem {
  control: string | null;
  message: string;
}

/** All that an explorer shows. */
export interface Frame {
  link: string;
  operator: string;
  preset: string;
  view: string;
  /** Python leaves this out for the operator whose form is on the page. */
  form: string;
  texts: Record<string, string>;
  switches: Record<string, boolean[]>;
  edits: Record<string, string>;
  problem: Problem | null;
  markup: string;
  code: string;
  verdict: string;
  /** Python sends this after the picture. */
  explanation?: string;
}

/** A frame, or only a problem. */
export type Reply = Partial<Frame>;

export interface Request {
  link: string;
  edits?: Frame["edits"];
  action?: "edit" | "flip" | "look";
  values?: unknown[];
  part?: "picture" | "explanation";
}

declare global {
  var ascendvizSettings: {
    hasRuntime: boolean;
    longestLink: number;
    /** The links whose frames the build has drawn, by their view and the end of their case. */
    drawn: string[];
    keyLength: number;
  };
}
