import { clamp } from '../base/numbers';

export type Page = Float64Array | Int32Array;

export const PAGE_BITS = 10;
export const PAGE_ROWS = 1 << PAGE_BITS;

/** Enough for a pass over the ranks that also looks at each one's partners. */
const LEAST_PAGES = 1024;
/** A few passes over a table are cheaper than keeping it. A page that one job loads more often shows that room is short. */
const MOST_LOADS = 4;
/** Up to this size, room costs so little that a second load is reason enough. */
const CHEAP_PAGES = 8192;
/** A picture reads a page or two of several columns for each location, however far it is zoomed in. */
const DRAWING_PAGES = { perLocation: 8, least: 12_000, most: 32_768 };

export interface PageOwner {
  /** Returns whether the owner has let go of the page. */
  release(slot: number): boolean;
}

let job = 0;

/** The pages of one type that a thread has decoded, whatever their table. The oldest makes way for the next. */
export class PageCache<P extends Page> {
  private capacity = LEAST_PAGES;
  private pages: P[] = [];
  private owners: PageOwner[] = [];
  private slots: number[] = [];
  private oldest = 0;

  constructor(private readonly Type: new (rows: number) => P) {}

  /** A page to fill. `loads` is how often this job has needed to load it, so that no order of reading is slow for long. */
  take(owner: PageOwner, slot: number, loads: number): P {
    const { pages, owners, slots } = this;
    if (pages.length === this.capacity && loads > (this.capacity < CHEAP_PAGES ? 1 : MOST_LOADS)) this.capacity++;
    let place = pages.length;
    if (place === this.capacity) {
      place = this.oldest;
      this.oldest = (place + 1) % pages.length;
    }
    if (!owners[place]?.release(slots[place])) pages[place] = new this.Type(PAGE_ROWS);
    owners[place] = owner;
    slots[place] = slot;
    return pages[place];
  }

  reserve(pages: number): void {
    this.capacity = Math.max(this.capacity, pages);
  }

  clear(): void {
    for (const [place, owner] of this.owners.entries()) owner.release(this.slots[place]);
    [this.pages, this.owners, this.slots] = [[], [], []];
    [this.capacity, this.oldest] = [LEAST_PAGES, 0];
  }
}

export const doublePages = new PageCache(Float64Array);
export const intPages = new PageCache(Int32Array);

export const currentJob = () => job;

/** So many of each type let a pan find the pages of the last picture. */
export const pagesForDrawing = (locations: number) =>
  clamp(locations * DRAWING_PAGES.perLocation, DRAWING_PAGES.least, DRAWING_PAGES.most);

/** Says that a thread begins other work, so that loading a page again is no sign of too small a cache. */
export function beginJob(leastPages = LEAST_PAGES): void {
  job++;
  for (const cache of [doublePages, intPages]) cache.reserve(leastPages);
}

export function dropAllPages(): void {
  for (const cache of [doublePages, intPages]) cache.clear();
}
