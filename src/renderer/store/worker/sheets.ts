import type { Need } from '../../../shared/scene/source';

/** A busy tile has about 64 KB, so a sheet has about 2 MB. */
const BLOCKS_PER_SHEET = 32;

/**
 * A record costs IndexedDB milliseconds however small it is. So one record, a sheet, holds the same tile of neighbouring
 * blocks, as far as they were looked at. This gives a need that names the sheet.
 */
export function sheetOf(need: Need): Need {
  const inSheet = <Address extends { block: number }>(address: Address) => ({
    ...address,
    block: address.block - (address.block % BLOCKS_PER_SHEET),
  });
  if (need.kind === 'tile') return { ...need, parameters: inSheet(need.parameters) };
  // Event tiles are large, and a view has few.
  return need.kind === 'chunk' && need.chunk.kind !== 'events' ? { ...need, chunk: inSheet(need.chunk) } : need;
}
