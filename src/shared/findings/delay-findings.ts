import type { Disturbance, Wave } from '../analysis/waves/waves';
import { grouped, maxOf, sumOf } from '../base/lists';
import { formatCount, formatNumber } from '../text/format';
import { NONE } from '../trace/definitions';
import { rankNumber } from '../trace/rank-numbers';
import { isRuntime } from '../trace/regions';
import { type Context, capitalised } from './context';
import type { Draft } from './finding';

/** Further origins are summed up in one finding. */
const MOST_ORIGINS = 3;
/** A delay of this many iterations is worth knowing of, however long the run. */
const STRIKING_ITERATIONS = 2;

export const costOf = (delay: Disturbance) => delay.waiting + delay.collectiveWaiting;
const totalCostOf = (delays: Disturbance[]) => sumOf(delays, costOf);
const isWave = (delay: Disturbance): delay is Wave => 'front' in delay;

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

function evidenceOf(context: Context, delay: Disturbance): Draft['evidence'] {
  const { location, start, end } = delay;
  if (!isWave(delay)) return { range: context.interval({ from: start, to: end }), location };
  const to = maxOf(delay.front.until, end);
  return { range: context.interval({ from: start, to }), location, wave: context.input.found.waves.indexOf(delay) };
}

/** All delays of one function on one location, costliest first. */
function ofOrigin(context: Context, delays: Disturbance[]): Draft {
  const { trace } = context.input;
  const [worst] = delays;
  const { location, region } = worst;
  const waves = delays.filter(isWave).length;
  const [who, name] = [context.who(location), context.name(region)];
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
      : undefined,
    cost: cost > 0 ? cost : undefined,
    subject: {
      ...context.subject(location, region),
      interval: once ? context.interval({ from: worst.start, to: worst.end }) : null,
      excess: trace.seconds(excess),
    },
    evidence: evidenceOf(context, worst),
  };
}

function ofManyOrigins(context: Context, others: Disturbance[], adjective: string): Draft {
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
    cost: totalCostOf(delays),
    subject: context.subject(null, region),
    evidence: { ...evidenceOf(context, delays[0]), panel: 'waves' },
  };
}

/** Waves and other one-off delays, by origin. `told` are the delays that the findings account for. */
export function delayFindings(context: Context): { drafts: Draft[]; told: Disturbance[] } {
  const { found, trace } = context.input;
  const iteration = found.background?.iteration ?? Infinity;
  const isStriking = (delay: Disturbance) => delay.amplitude >= STRIKING_ITERATIONS * iteration;
  const delays = [...found.waves, ...found.disturbances].filter(
    (delay) => costOf(delay) > 0 || (context.missesWaiting && isStriking(delay)),
  );
  const originOf = (index: number) =>
    delays[index].location * (trace.definitions.regions.length + 1) + delays[index].region + 1;
  const origins = [...grouped(delays.keys(), originOf).values()]
    .map((indexes) => indexes.map((index) => delays[index]).sort((a, b) => costOf(b) - costOf(a)))
    .sort((a, b) => totalCostOf(b) - totalCostOf(a));
  const isNotable = (group: Disturbance[]) => context.isNotable(totalCostOf(group));
  const standsOut = (group: Disturbance[]) => group.some(isWave) || (group.length === 1 && isStriking(group[0]));
  const listed = origins.filter((group) => isNotable(group) || standsOut(group));
  const total = totalCostOf(delays);
  // Among many origins, one is named only if it matters by itself or towers over the others.
  const isMajor = (group: Disturbance[]) => isNotable(group) || totalCostOf(group) >= total / 3;
  const named = listed.length > MOST_ORIGINS ? listed.filter(isMajor).slice(0, MOST_ORIGINS) : listed;
  const others = origins.filter((group) => !named.includes(group)).flat();
  const summed = (listed.length > named.length && totalCostOf(others) > 0) || isNotable(others) ? others : [];
  const drafts = named.map((group) => ofOrigin(context, group));
  if (summed.length > 0) drafts.push(ofManyOrigins(context, summed, named.length > 0 ? 'other' : 'scattered'));
  return { drafts, told: [...named.flat(), ...summed] };
}
