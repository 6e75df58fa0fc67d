import { GlCanvas } from './gl-canvas';
import type { SceneCanvas } from './scene-canvas';

let prepared: Promise<SceneCanvas> | undefined;

function startCanvas(): Promise<SceneCanvas> {
  const withoutWebGl = async () => new (await import('./plain-canvas')).PlainCanvas().start();
  return new GlCanvas().start().catch(withoutWebGl);
}

/** Makes the first canvas while the window waits for the engine, since the first takes longest. */
export function prepareCanvas(): void {
  prepared = startCanvas();
  prepared.catch(() => {});
}

export function takeCanvas(): Promise<SceneCanvas> {
  const canvas = prepared ?? startCanvas();
  prepared = undefined;
  return canvas;
}
