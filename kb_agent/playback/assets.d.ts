// The types of assets.js, which is not a file: bundle.py makes it.

/** The SVG of each of kb_agent.drawing's icons. */
export const ICONS: Record<string, string>;
/** The player's style sheet, and each view's. */
export const STYLES: Record<string, string>;

/** What draws one kind of trace. player/player.js says what each part is for. */
export interface View {
  element: Element;
  show(step: number): void;
  tools?: unknown;
  keys?: Record<string, () => void>;
  title?(): string;
  grow?(firstChangedStep: number): void;
}

/** For each kind of trace, a function that loads its view. */
export const VIEWS: Record<string, () => { createView(trace: unknown, player: unknown): View }>;
