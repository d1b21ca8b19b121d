// The data in the page. `src/film.rs` writes it, and says what each field means.

export type Point = [number, number];

export interface NodeView {
  role: string;
  caption: string;
}

export interface DrawnNode {
  name: string;
  id: string;
  at: Point;
  lane: number;
  view: NodeView;
  variables: string[];
}

export interface DrawnStep {
  node: number;
  time: string;
  column: number;
  sentence: string;
  view: NodeView | null;
  edits: { at: number; removed: number; added: string[] }[];
  links: [number, string][];
}

export interface MessageSpan {
  from: number;
  to: number;
  link: number;
  forward: boolean;
  kind: number;
  text: string;
  brief: string;
  copy: boolean;
  sent: number;
  held: number | null;
  ended: number | null;
  lost: boolean;
}

export interface Film {
  size: Point;
  nodes: DrawnNode[];
  links: { curve: [Point, Point, Point]; look: string }[];
  steps: DrawnStep[];
  spans: MessageSpan[];
  kinds: [string, number][];
  skipped: number;
  total: number;
  time: string;
  pace: number;
  ending: { blamed: number[]; fault: number | null };
}

/** How things stand in one frame. */
export interface Scene {
  frame: number;
  /** By node. */
  views: NodeView[];
  /** By link. */
  looks: string[];
  /** The messages on their way, oldest first. */
  flying: MessageSpan[];
  /** By kind, how many have been sent. */
  counts: number[];
}
