import { panBy, zoomBy } from '../store/navigation';
import type { Session } from '../store/session';

/** By position on the keyboard, so that they lie together on any layout. */
const moves: Record<string, { zoom: number; pan: number }> = {
  KeyW: { zoom: 1, pan: 0 },
  KeyS: { zoom: -1, pan: 0 },
  KeyA: { zoom: 0, pan: -1 },
  KeyD: { zoom: 0, pan: 1 },
};

const DOUBLINGS_PER_SECOND = 4;
const WIDTHS_PER_SECOND = 1.2;
/** What one tap of a key is worth. */
const TAP_SECONDS = 0.06;

interface Listener {
  session: Session;
  /** Where the pointer is, as a share of the width, or null if it is elsewhere. */
  anchor(): number | null;
}

/** The one under the pointer gets the keys, or else the one that was mounted last. */
const listeners: Listener[] = [];
const held = new Set<string>();
let lastFrame = 0;

function move(codes: Iterable<string>, seconds: number): void {
  const listener = listeners.findLast(({ anchor }) => anchor() !== null) ?? listeners.at(-1);
  if (!listener) return;
  for (const code of codes) {
    const { zoom, pan } = moves[code];
    if (zoom) zoomBy(listener.session, 2 ** (zoom * DOUBLINGS_PER_SECOND * seconds), listener.anchor() ?? 0.5);
    if (pan) panBy(listener.session, pan * WIDTHS_PER_SECOND * seconds);
  }
}

function onFrame(): void {
  const now = performance.now();
  move(held, Math.min(0.1, (now - lastFrame) / 1000));
  lastFrame = held.size > 0 ? now : 0;
  if (held.size > 0) requestAnimationFrame(onFrame);
}

addEventListener('keydown', (event) => {
  const isTyping = (event.target as Element).closest?.(
    'input, textarea, select, [contenteditable], [role="menu"], dialog, [role="dialog"]',
  );
  if (!(event.code in moves) || listeners.length === 0 || isTyping || event.defaultPrevented) return;
  if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
  event.preventDefault();
  if (held.has(event.code)) return;
  held.add(event.code);
  move([event.code], TAP_SECONDS);
  if (lastFrame === 0) requestAnimationFrame(onFrame);
  lastFrame = performance.now();
});
// While Command is down, macOS reports no other key going up.
addEventListener('keyup', ({ code, key }) => (key === 'Meta' ? held.clear() : held.delete(code)));
addEventListener('blur', () => held.clear());

/** W and S zoom and A and D pan for as long as they are held. Returns a function that stops it. */
export function listenToKeys(listener: Listener): () => void {
  listeners.push(listener);
  return () => listeners.splice(listeners.indexOf(listener), 1);
}
