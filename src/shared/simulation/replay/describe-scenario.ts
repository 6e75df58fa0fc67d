import { formatCount, formatNumber, formatSeconds, formatShare } from '../../text/format';
import { shortName } from '../../text/short-names';
import type { Code, Scenario } from './scenario';

/** Call paths are numbers that only the trace can name. */
const nameOf = (code: Code) => (code === true ? 'all work' : typeof code === 'string' ? shortName(code) : 'some calls');
const inCode = (code: Code) => (typeof code === 'string' ? ` in ${shortName(code)}` : '');

const levelled = { steady: 'even work', all: 'even work', spikes: 'no spikes', slowness: 'no slow ranks' };

/** Each change in a few words that can follow "with". */
export function describeScenario(scenario: Scenario): string[] {
  const { network, scale = [], balance, level = [], removeNoise, memoryBound, addNoise } = scenario;
  const { addDelays = [], removeDelays, skipWaits, deferWaits, splitBlocks } = scenario;
  const changes = [
    ...scale.map(({ region, factor }) => `${nameOf(region)} × ${formatNumber(factor)}`),
    balance && `perfect balance${inCode(balance)}`,
    ...level.map(({ code, differences }) => levelled[differences] + inCode(code)),
    removeDelays && `${formatCount(removeDelays.length, 'delay')} removed`,
    removeNoise && `no noise${inCode(removeNoise)}`,
    addNoise && `${formatShare(addNoise.share)} noise`,
    ...addDelays.map(({ rank, seconds }) => `${formatSeconds(seconds)} delay on rank ${rank}`),
    memoryBound && `${shortName(memoryBound.region)} memory-bound`,
    (skipWaits || deferWaits) && 'fewer waits',
    splitBlocks && 'smaller blocks',
    network && (network === 'ideal' ? 'an ideal network' : `the network of ${network.name}`),
  ];
  return [...new Set(changes.filter((change) => typeof change === 'string'))];
}
