import { NONE } from '../../trace/definitions';
import { reorderedTable, type Table } from '../../trace/table';
import { groupSchema } from './call-intervals';
import type { draftSchema } from './group-finder';
import { idOf } from './numbering';

type Drafts = Table<typeof draftSchema>;

/** By draft: 1 if its halves take its place. That is so only if most locations can split groups of its kind. */
function splitsOfMostRanks({ length, location, kindKey, isHalf, halves }: Drafts): Uint8Array {
  const isSplit = new Uint8Array(length);
  if (!isHalf.includes(1)) return isSplit;
  const [voters, votes] = [new Map<number, Set<number>>(), new Map<number, Set<number>>()];
  for (let draft = 0; draft < length; draft++)
    if (halves[draft] !== NONE)
      votes.set(kindKey[draft], (votes.get(kindKey[draft]) ?? new Set()).add(location[draft]));
  for (const kind of votes.keys()) voters.set(kind, new Set());
  for (let draft = 0; draft < length; draft++) if (!isHalf[draft]) voters.get(kindKey[draft])?.add(location[draft]);
  const sizeOf = (sets: typeof votes, draft: number) => sets.get(kindKey[draft])?.size ?? 0;
  return isSplit.map((_, draft) => Number(halves[draft] !== NONE && 2 * sizeOf(votes, draft) > sizeOf(voters, draft)));
}

/** Makes groups of the drafts of all parts, in the order of their first calls. */
export function settleGroups(drafts: Drafts, locations: number) {
  const { halves, firstCall } = drafts;
  const isSplit = splitsOfMostRanks(drafts);
  const chosen: number[] = [];
  for (let draft = 0; draft < drafts.length; draft++) {
    if (isSplit[draft]) chosen.push(halves[draft], halves[draft] + 1);
    else if (!drafts.isHalf[draft]) chosen.push(draft);
  }
  if (isSplit.includes(1)) chosen.sort((a, b) => firstCall[a] - firstCall[b]);

  const groups = Object.assign(reorderedTable(groupSchema, drafts, chosen), { first: new Int32Array(locations + 1) });
  const groupOfDraft = new Int32Array(drafts.length);
  const kinds = new Map<number, number>();
  for (let group = 0; group < chosen.length; group++) {
    const draft = chosen[group];
    groups.kind[group] = idOf(kinds, drafts.kindKey[draft]);
    groups.first[drafts.location[draft] + 1]++;
    groupOfDraft[draft] = group;
    if (halves[draft] !== NONE) groupOfDraft.fill(group, halves[draft], halves[draft] + 2);
  }
  for (let location = 0; location < locations; location++) groups.first[location + 1] += groups.first[location];
  return { groups, kindCount: kinds.size, groupOfDraft };
}
