import { sumOf } from '../../base/lists';
import type { Account } from './account';

/** What an account adds to the difference of the runtimes, in seconds. */
export interface Share {
  account: Account;
  seconds: number;
}

export interface Division {
  /** Of the accounts that changed. */
  shares: Share[];
  /** What no change of any call's length explains: the calls depend on each other in another way. */
  waiting: number;
}

interface Rules {
  hasChanged(account: Account): boolean;
  /** Whether most calls on the two paths have twins. If not, the twins set no limits. */
  hasTwins: boolean;
  /** Whether the runs are known to synchronise differently. */
  waitsDiffer: boolean;
}

const pathChange = ({ pathSeconds }: Account) => pathSeconds[1] - pathSeconds[0];

/**
 * Divides the difference between the lengths of two critical paths.
 *
 * A function's time on B's path less that on A's is not yet its share, since a path also moves from one function to
 * another that did not change. Had only the lengths of calls changed, the runtime would have grown by at least what
 * the calls on A's path grew, and by at most what those on B's path did. Each share is kept within these two limits.
 * What that cuts off goes to the functions with room between their limits, since they are what moved the path.
 */
export function divideDifference(accounts: Account[], { hasChanged, hasTwins, waitsDiffer }: Rules): Division {
  const shares: (Share & { limits: number[] })[] = [];
  let left = sumOf(accounts, pathChange);
  let roomInNoise = 0;
  for (const account of accounts) {
    const limits = [...account.twinChange, ...(hasTwins ? [] : [pathChange(account)])];
    const [least, most] = [Math.min(...limits), Math.max(...limits)];
    if (hasTwins && !hasChanged(account)) {
      left -= (least + most) / 2;
      roomInNoise += (most - least) / 2;
      continue;
    }
    const seconds = Math.min(most, Math.max(least, pathChange(account)));
    shares.push({ account, seconds, limits: [least, most] });
    left -= seconds;
  }

  const roomOf = ({ limits, seconds }: (typeof shares)[number]) => limits[left > 0 ? 1 : 0] - seconds;
  // Noise gives every function a little room, so those with much of it take more than their proportion.
  const roomy = shares.map((share) => ({ share, room: roomOf(share) })).filter(({ room }) => room !== 0);
  roomy.sort((a, b) => Math.abs(b.room) - Math.abs(a.room));
  let weights = sumOf(roomy, ({ room }) => room ** 2);
  for (const { share, room } of roomy) {
    const offered = weights > room ** 2 ? (left * room ** 2) / weights : left;
    const taken = Math.abs(offered) < Math.abs(room) ? offered : room;
    share.seconds += taken;
    left -= taken;
    weights -= room ** 2;
  }
  return { shares, waiting: waitsDiffer || Math.abs(left) > roomInNoise ? left : 0 };
}
