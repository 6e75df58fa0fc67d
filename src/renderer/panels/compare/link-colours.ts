import { both, type Name, sides } from '../../../shared/analysis/compare/names';
import { coloursOfRenamed } from '../../../shared/query/compare/colours';
import { paletteOf, type Theme } from '../../../shared/view/palette';
import { traceFacts } from '../../ui/use-trace';
import { memoryOf, ownColours } from '../../workspace/trace-memory';
import type { Pair } from './comparison';

/** Each run borrows the other's colours where it has none of its own, and B's names for A's functions look like them. */
export function linkColours({ sessions }: Pair, names: Name[], theme: Theme): () => void {
  const renamed = names.flatMap(({ names: [a, b] }) => (a !== null && b !== null && a !== b ? { a, b } : []));
  const { regions } = traceFacts(sessions[0]).definitions;
  let isSharing = false;

  function share(): void {
    if (isSharing) return;
    const own = both((side) => ownColours(sessions[side]));
    const borrowed = both((side) => new Map(Object.entries(own[1 - side])));
    for (const { a, b } of renamed) if (Object.hasOwn(own[1], b)) borrowed[0].set(a, own[1][b]);
    const palette = paletteOf(
      theme,
      { ...Object.fromEntries(borrowed[0]), ...own[0] },
      sessions[0].store.getState().hints?.costliest,
    );
    for (const [name, colour] of coloursOfRenamed(names, regions, palette)) borrowed[1].set(name, colour);
    isSharing = true;
    for (const side of sides) {
      for (const name of Object.keys(own[side])) borrowed[side].delete(name);
      memoryOf(sessions[side]).borrowed = borrowed[side];
      const colours = { ...Object.fromEntries(borrowed[side]), ...own[side] };
      if (JSON.stringify(colours) !== JSON.stringify(sessions[side].store.getState().view.colours))
        sessions[side].changeView({ colours });
    }
    isSharing = false;
  }

  const stops = sessions.map(({ store }) =>
    store.subscribe(({ view }, before) => view.colours !== before.view.colours && share()),
  );
  const lead = () => {
    sessions[1].colourLike(sessions[0].store.getState().hints);
    share();
  };
  stops.push(sessions[0].store.subscribe(({ hints }, before) => hints !== before.hints && lead()));
  lead();
  return () => {
    for (const stop of stops) stop();
    sessions[1].colourLike(null);
  };
}
