import type { Disturbance, Wave } from '../../analysis/waves/waves';
import { costOf, isWave } from '../../analysis/waves/waves';
import { maxOf, sumOf } from '../../base/lists';
import { formatCount, formatNumber } from '../../text/format';
import { NONE } from '../../trace/definitions';
import { rankNumber } from '../../trace/rank-numbers';
import { isRuntime } from '../../trace/regions';
import type { Context } from '../context';
import { isStriking, oneOffOrigins, ticksOfOwnJob, totalCostOf } from '../evidence/one-off-delays';
import type { Fix, Proposal } from '../experiments/proposal';
import type { Evidence } from '../finding';
import { asFoundDelay, LEAST_SHARE } from '../savings';
import { capitalised } from '../words';

/** Further origins are summed up in one finding. */
const MOST_ORIGINS = 3;

function describeWave(context: Context, wave: Wave): string {
  const speed =
    wave.ranksPerSecond === null
      ? `${formatNumber(wave.hopsPerSecond)} hops/s`
      : `${formatNumber(wave.ranksPerSecond)} ranks/s`;
  const partner = context.input.found.waves.find((other) => other.rank === wave.metRank && other.rank !== wave.rank);
  const met = partner
    ? ` until it met the wave from rank ${rankNumber(context.input.trace.definitions, partner.rank)}`
    : '';
  const reached = formatCount(wave.front.length, 'rank');
  const missedSome = wave.front.length < context.input.trace.definitions.processes.length - 1;
  return missedSome && wave.collectiveWaiting > 0.05 * costOf(wave)
    ? `The delay spread to ${reached} at ${speed}${met}, and to others through a collective. They waited`
    : `The delay spread at ${speed}${met}, and ${reached} waited`;
}

function evidenceOf(context: Context, delay: Disturbance): Evidence {
  const { location, start, end } = delay;
  if (!isWave(delay)) return { range: context.interval({ from: start, to: end }), location };
  const to = maxOf(delay.front.until, end);
  return { range: context.interval({ from: start, to }), location, wave: context.input.found.waves.indexOf(delay) };
}

function withoutDelays(context: Context, delays: Disturbance[]): Pick<Proposal, 'fix' | 'leastGain'> {
  const fix: Fix = {
    change: delays.length === 1 ? 'Without this delay' : 'Without these delays',
    scenario: { removeDelays: delays.map(asFoundDelay) },
  };
  return { fix, leastGain: standsOut(context, delays) ? LEAST_SHARE : undefined };
}

const standsOut = (context: Context, delays: Disturbance[]) =>
  delays.some(isWave) || (delays.length === 1 && isStriking(context, delays[0]));

/** All delays of one function on one location, costliest first. */
function ofOrigin(context: Context, delays: Disturbance[]): Proposal {
  const { trace } = context.input;
  const [worst] = delays;
  const { location, region } = worst;
  const waves = delays.filter(isWave).length;
  const [who, name] = [context.who(location), context.nameInSource(region)];
  const [excess, cost] = [sumOf(delays, ({ amplitude }) => amplitude), totalCostOf(delays)];
  const once = delays.length === 1;
  const when = once ? '' : ` on ${formatCount(delays.length, 'occasion')}`;
  const effect = once && isWave(worst) ? describeWave(context, worst) : 'Others waited';
  const inRuntime = region !== NONE && isRuntime(trace.definitions.regions[region]);
  const title =
    waves > 1
      ? `${formatCount(waves, 'idle wave')} from`
      : waves === 1
        ? 'Idle wave from'
        : once
          ? 'Delay on'
          : 'Delays on';
  return {
    kind: waves > 0 ? 'wave' : 'delay',
    title: `${title} ${who}`,
    message: `${capitalised(who)} spent ${context.time(excess)} extra in ${name}${when}. ${cost > 0 ? `${effect} ${context.summed(cost)}` : 'The trace does not show who waited for it'}.`,
    advice: inRuntime
      ? 'The call stalled without waiting for anyone: suspect the network or a shared core.'
      : context.isFunction(region) && ticksOfOwnJob(context, worst) > 0
        ? `The others spend little or no time in ${context.name(region)}. If the program needs this work, share it among all, or do it in the background.`
        : `Find out what ${who} did differently then. If the program did nothing special, suspect the machine.`,
    ...withoutDelays(context, delays),
    cost: cost > 0 ? cost : undefined,
    subject: {
      ...context.subject(location, region),
      interval: once ? context.interval({ from: worst.start, to: worst.end }) : null,
      excess: trace.seconds(excess),
    },
    evidence: evidenceOf(context, worst),
  };
}

function ofManyOrigins(context: Context, others: Disturbance[], adjective: string): Proposal {
  const delays = [...others].sort((a, b) => costOf(b) - costOf(a));
  const waves = delays.filter(isWave).length;
  const longest = delays.reduce((most, { amplitude }) => Math.max(most, amplitude), 0);
  const ranks = new Set(delays.map(({ rank }) => rank)).size;
  const region = delays.every((delay) => delay.region === delays[0].region) ? delays[0].region : NONE;
  return {
    kind: waves > 0 ? 'wave' : 'delay',
    title:
      waves === delays.length
        ? formatCount(waves, `${adjective} idle wave`)
        : formatCount(delays.length, `${adjective} delay`),
    message:
      `Delays of up to ${context.time(longest)} on ${formatCount(ranks, 'rank')}` +
      `${region === NONE ? '' : `, all in ${context.name(region)},`} made others wait ${context.summed(totalCostOf(delays))}.` +
      (waves > 0 && waves < delays.length ? ` They set off ${formatCount(waves, 'idle wave')}.` : ''),
    advice: 'Delays that strike many ranks at odd times usually come from the machine, not from the program.',
    ...withoutDelays(context, delays),
    cost: totalCostOf(delays),
    subject: context.subject(null, region),
    evidence: { ...evidenceOf(context, delays[0]), panel: 'waves' },
  };
}

/** Waves and other one-off delays, by origin. */
export function delayProposals(context: Context): Proposal[] {
  const origins = oneOffOrigins(context);
  const isNotable = (group: Disturbance[]) => context.isNotable(totalCostOf(group));
  const listed = origins.filter((group) => isNotable(group) || standsOut(context, group));
  const total = totalCostOf(origins.flat());
  // Among many origins, one is named only if it matters by itself or towers over the others.
  const isMajor = (group: Disturbance[]) => isNotable(group) || totalCostOf(group) >= total / 3;
  const named = listed.length > MOST_ORIGINS ? listed.filter(isMajor).slice(0, MOST_ORIGINS) : listed;
  const others = origins.filter((group) => !named.includes(group)).flat();
  const summed = (listed.length > named.length && totalCostOf(others) > 0) || isNotable(others) ? others : [];
  const proposals = named.map((group) => ofOrigin(context, group));
  if (summed.length > 0) proposals.push(ofManyOrigins(context, summed, named.length > 0 ? 'other' : 'scattered'));
  return proposals;
}
