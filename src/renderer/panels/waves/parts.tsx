import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { ReportedWave, WaveReport } from '../../../shared/query/waves/wave-report';
import type { WaveShape } from '../../../shared/query/waves/wave-shape';
import { formatSeconds } from '../../../shared/text/format';
import { attempt, openPanel } from '../../store/app-store';
import type { Session } from '../../store/session';
import { Button, Select } from '../../ui/controls';
import { Answered, Empty } from '../../ui/empty';
import { useQuery } from '../../ui/use-query';
import type { PanelProps } from '../panel';
import { hopOrderLabel, orderByHops, selectedWave, selectWave } from './actions';
import './waves.css';

export function SettingsButton() {
  return <Button onClick={() => openPanel('wave-settings')}>Settings</Button>;
}

export function Unavailable({ children }: { children: string }) {
  return (
    <Empty title="Not available" action={<SettingsButton />}>
      {children}
    </Empty>
  );
}

export function noWaveReason({ thresholdSeconds }: WaveReport): string {
  return `No idle wave: no delay above ${formatSeconds(thresholdSeconds ?? 0)} travelled from rank to rank.`;
}

export function OrderButton({ session, index, wave }: PanelProps & { index: number; wave: ReportedWave }) {
  const label = hopOrderLabel(wave.originRank);
  const isOrdered = useStore(session.store, ({ view: { order } }) => order.by === 'list' && order.label === label);
  return isOrdered ? (
    <Button onClick={() => session.changeView({ order: { by: 'rank' } })}>Order rows by rank</Button>
  ) : (
    <Button onClick={() => attempt(() => orderByHops(session, index))}>Order rows by hops</Button>
  );
}

export interface ChosenWave {
  session: Session;
  wave: ReportedWave;
  shape: WaveShape;
  /** For the panel's bar: the choice of wave, and the order of rows. */
  controls: ReactNode;
}

const MOST_CHOICES = 200;

/** Shows the selected wave, or else the costliest. */
export function WithWave({ session, children }: PanelProps & { children(chosen: ChosenWave): ReactNode }) {
  const report = useQuery(session, 'waveReport', {});
  const selected = useStore(session.store, selectedWave) ?? 0;
  const index = selected < (report.data?.waves.length ?? 0) ? selected : 0;
  const shape = useQuery(session, 'waveShape', { wave: index });
  return (
    <Answered answer={report}>
      {(found) => {
        if (found.unavailable) return <Unavailable>{found.unavailable}</Unavailable>;
        const wave = found.waves[index];
        if (!wave) return <Empty action={<SettingsButton />}>{noWaveReason(found)}</Empty>;
        const options = found.waves
          .map(({ originRank, start }, place) => [place, `Rank ${originRank} at ${formatSeconds(start)}`] as const)
          .filter(([place]) => place < MOST_CHOICES || place === index);
        const controls = (
          <>
            <Select label="Wave" value={index} options={options} onChange={(next) => selectWave(session, next)} />
            <OrderButton session={session} index={index} wave={wave} />
          </>
        );
        return (
          <Answered answer={shape}>{(data) => data && children({ session, wave, shape: data, controls })}</Answered>
        );
      }}
    </Answered>
  );
}

interface SliderProps {
  label: string;
  value: number;
  least: number;
  most: number;
  step: number;
  /** The value as users read it. */
  text: string;
  onChange(value: number): void;
}

export function Slider({ label, value, least, most, step, text, onChange }: SliderProps) {
  return (
    <label className="field wave-slider">
      <span>{label}</span>
      <input
        type="range"
        aria-label={label}
        aria-valuetext={text}
        min={least}
        max={most}
        step={step}
        value={value}
        onChange={(event) => onChange(event.target.valueAsNumber)}
      />
      <output>{text}</output>
    </label>
  );
}

/** An axis of whole numbers, such as ranks or hops. */
export const countAxis = (label: string) => ({
  label,
  labelArrow: 'none' as const,
  tickFormat: (value: number) => (Number.isInteger(value) ? String(value) : ''),
  tickSize: 0,
});

export const secondsAxis = (label: string) => ({
  label,
  labelArrow: 'none' as const,
  tickFormat: formatSeconds,
  grid: true,
});
