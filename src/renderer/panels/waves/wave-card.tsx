import { useStore } from 'zustand';
import { describeEnding, originName } from '../../../shared/sections/waves';
import { formatCount, formatNumber, formatSeconds } from '../../../shared/text/format';
import { openPanel } from '../../store/app-store';
import { Button, Facts, FunctionName, Section } from '../../ui/controls';
import { usePalette } from '../../ui/use-palette';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import { Heading } from '../details/heading';
import type { PanelProps } from '../panel';
import { selectedWave } from './actions';
import { OrderButton } from './parts';
import { formatSpeed } from './wording';

const ranksPerSecond = (speed: number | null) => speed && `${formatNumber(speed)} ranks/s`;

export default function WaveCard({ session }: PanelProps) {
  const index = useStore(session.store, selectedWave);
  const report = useQuery(session, 'waveReport', index === null ? null : {});
  const palette = usePalette(session);
  const { locationName } = useTrace(session);
  const wave = index === null ? undefined : report.data?.waves[index];
  if (index === null || !wave) return null;
  return (
    <>
      <Section>
        <Heading title={`Idle wave from rank ${wave.originRank}`} colour={palette.wave} />
        <Facts
          facts={{
            Origin: locationName(wave.location),
            'Delayed in': <FunctionName>{originName(wave.originRegion)}</FunctionName>,
            Start: formatSeconds(wave.onset),
            Amplitude: formatSeconds(wave.amplitude),
            Decay: `${formatSeconds(wave.decayPerHop)} per hop`,
            Reach: `${formatCount(wave.ranksReached, 'rank')}, ${formatCount(wave.hopsReached, 'hop')}`,
            Backwards:
              wave.ranksReachedBackwards > 0
                ? `${formatCount(wave.ranksReachedBackwards, 'rank')} waited to send`
                : null,
            Ending: describeEnding(wave),
          }}
        />
        <div className="row">
          <OrderButton session={session} index={index} wave={wave} />
          <Button onClick={() => openPanel('wave-front')}>Plots</Button>
          <Button onClick={() => openPanel('topology')}>Topology</Button>
        </div>
      </Section>
      <Section title="Speed">
        <Facts
          facts={{
            Measured: formatSpeed(wave, 'measured'),
            Predicted: `${formatSpeed(wave, 'predicted')} (σ = ${wave.sigma}, κ = ${wave.kappa})`,
            'Hops an iteration': formatNumber(wave.hopsPerIteration),
            'To higher ranks': ranksPerSecond(wave.ranksPerSecondUp),
            'To lower ranks': ranksPerSecond(wave.ranksPerSecondDown),
          }}
        />
      </Section>
      <Section title="Waiting, summed over ranks">
        <Facts
          facts={{
            'For messages': formatSeconds(wave.waiting),
            'In collectives': formatSeconds(wave.collectiveWaiting),
          }}
        />
      </Section>
    </>
  );
}
