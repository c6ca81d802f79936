// What render/player.py writes into a player's `data-scene`.

export type Box = [x: number, y: number, width: number, height: number];
export type Area = [panel: number, ...Box];
export type Origin = [left: number, top: number];
export type Layout = [width: number, height: number, origins: Origin[]];

/** View options, which only Python can draw. Integers are text. */
export type Options = Record<string, unknown>;

export interface Spot {
  areas: Area[];
  text: string;
  lights: number[];
  key: string;
  opens: Options | null;
}

/**
 * Which core has which boxes of a tensor. A box has a start and a stop for each axis of `seen_as`.
 * With `steps`, each further `block` along an axis lies so many of the `cores` further on.
 */
export interface Shares {
  tensor: string;
  shape: string[];
  seen_as: string[];
  boxes: [core: string, box: string[][], steps: string[]][];
  block: string[];
  cores: string;
}

export interface Drawing {
  layouts: Layout[];
  /** The scale at which a phone can show its smallest text. */
  legibleScale: number;
  spots: [Spot["areas"], Spot["text"], Spot["lights"], Spot["key"], Spot["opens"]][];
  lights: Area[][];
  pinned: number | null;
}

export interface Scene extends Drawing {
  narrow?: Drawing;
  /** Less room than this is a phone's. */
  phone: number;
  steps: [caption: string, formula: string][];
  poster: number;
  element: string[] | null;
  shares: Shares[];
  words: Record<string, string>;
}
