import { maxBy, sumOf } from '../../base/lists';
import { formatCount, listOf } from '../../text/format';
import { farmOf } from '../evidence/farm';
import { heaviest } from '../evidence/named-code';
import { rolesOf } from '../evidence/roles';
import type { Lab } from '../experiments/lab';
import type { Part } from '../experiments/part';
import type { Proposal } from '../experiments/proposal';
import { capitalised } from '../words';

/** In a sample of a short phase, ranks seem to have different jobs just because some are ahead. */
const LEAST_SHARE_OF_RUN = 0.15;

/** Groups of ranks that run different code, and whose sizes do not match their work. */
export function groupSizeProposals(lab: Lab, part: Part): Proposal[] {
  const { context } = lab;
  if (lab.shareOf(part) < LEAST_SHARE_OF_RUN) return [];
  const roles = rolesOf(part, part.mainThreads);
  if (roles.length < 2 || farmOf(part.input)) return [];
  const groups = roles.map((members) => {
    const work = part.workByPath(members);
    return { ranks: members.map(part.rankOf), ticks: part.weight * sumOf(work), main: heaviest(work), size: 1 };
  });
  for (let left = part.mainThreads.length - groups.length; left > 0; left--)
    maxBy(groups, ({ ticks, size }) => ticks / size).size++;
  const eachOf = ({ ticks, ranks }: (typeof groups)[number]) => ticks / ranks.length;
  groups.sort((a, b) => eachOf(b) - eachOf(a));
  const [busiest, idlest] = [groups[0], groups[groups.length - 1]];
  if (busiest.size <= busiest.ranks.length) return [];

  const describe = (group: (typeof groups)[number]) =>
    `${context.ranks(group.ranks)} ${group.ranks.length === 1 ? 'computes' : 'each compute'} for ${context.time(eachOf(group))}, mostly in ${context.placeInSource(group.main)}`;
  const changed = groups.filter(({ size, ranks }) => size !== ranks.length);
  const sizes = listOf(
    changed.map(
      ({ size, ranks, main }) => `${formatCount(size, 'rank')} instead of ${ranks.length} for ${context.place(main)}`,
    ),
  );
  return [
    {
      kind: 'groupSizes',
      title: `The group that runs ${context.place(busiest.main)} has too few ranks`,
      message: `${capitalised(describe(busiest))}. ${capitalised(describe(idlest))}.`,
      advice: `Divide the ranks by the work of each group: ${sizes}.`,
      subject: context.subjectAt(busiest.main, busiest.ranks),
      evidence: { panel: 'ranks' },
      fix: {
        change: 'With the groups so resized, and if each scales perfectly',
        scenario: { scale: changed.map(({ ranks, size }) => ({ region: true, ranks, factor: ranks.length / size })) },
      },
    },
  ];
}
