// The data in the page. `src/film.rs` writes it, and says what each field means.

export type Point = [number, number];

export interface Pose {
  role: string;
  caption: string;
  variables: number[];
}

export interface Step {
  node: number;
  time: string;
  column: number;
  sentence: string;
  pose: Pose | null;
  links: [number, string][];
}

export interface Flight {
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
  nodes: { name: string; id: string; at: Point; lane: number; pose: Pose }[];
  links: { curve: [Point, Point, Point]; look: string }[];
  steps: Step[];
  flights: Flight[];
  kinds: [string, number][];
  lines: string[];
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
  poses: Pose[];
  /** By node, its pose before its last step. */
  earlier: Pose[];
  /** By link. */
  looks: string[];
  /** The messages on their way, oldest first. */
  flying: Flight[];
  /** By kind, how many have been sent. */
  counts: number[];
}
