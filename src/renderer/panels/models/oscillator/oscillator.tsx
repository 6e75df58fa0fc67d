import { Pause, Play } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import type { Oscillation } from '../../../../shared/models/oscillator/oscillator';
import { FRAMES, type Recording } from '../../../../shared/models/oscillator/recording';
import { formatCount, formatSeconds } from '../../../../shared/text/format';
import { isIndexed, openPanel } from '../../../store/app-store';
import type { Session } from '../../../store/session';
import { Button, IconButton, PanelBar, Segmented, Select } from '../../../ui/controls';
import { Answered, Empty, Loading } from '../../../ui/empty';
import { usePanelState } from '../../../ui/use-panel-state';
import { useQuery, useTask } from '../../../ui/use-query';
import { Slider } from '../../waves/parts';
import { useKept } from '../parts/kept';
import { type Source, type View, ViewChart, views } from './charts';
import { setModelsRun, useModelsRun } from './choice';
import { PhaseCircle } from './phase-circle';

const FRAME_MILLISECONDS = 50;

export default function Oscillator({ session }: { session: Session | null }) {
  const modelsRun = useModelsRun();
  const [view, setView] = usePanelState<View>('view', 'order');
  return (
    <>
      <PanelBar>
        <Segmented
          label="System"
          value={Number(modelsRun)}
          options={[
            [0, 'Free model'],
            [1, 'Model this run'],
          ]}
          onChange={(choice) => setModelsRun(choice === 1)}
        />
        <Select<View> label="Plot" value={view} options={views} onChange={setView} />
        <Button onClick={() => openPanel('oscillator-settings')}>Settings</Button>
      </PanelBar>
      {!modelsRun && <FreeModel view={view} />}
      {modelsRun &&
        (session ? (
          <RunModel key={session.handle} session={session} view={view} />
        ) : (
          <Empty>Open a trace to model it.</Empty>
        ))}
    </>
  );
}

function FreeModel({ view }: { view: View }) {
  const texts = useKept((kept) => kept.oscillatorSettings);
  return (
    <Answered answer={useTask([], 'oscillate', texts)}>{(model) => <Player model={model} view={view} />}</Answered>
  );
}

function RunModel({ session, view }: { session: Session; view: View }) {
  const texts = useKept((kept) => kept.oscillatorSettings);
  const indexed = useStore(session.store, isIndexed);
  const failed = useStore(session.store, ({ status }) => status.phase === 'failed');
  const answer = useQuery(session, 'modelThisRun', indexed ? texts : null);
  if (!indexed) return failed ? <Empty>The trace could not be opened.</Empty> : <Loading />;
  return (
    <Answered answer={answer}>
      {(run) =>
        run.unavailable === null ? (
          <Player model={run.model} measured={run.measured} view={view} />
        ) : (
          <Empty title="Not available">{run.unavailable}</Empty>
        )
      }
    </Answered>
  );
}

function Player({ model, measured, view }: { model: Oscillation; measured?: Recording; view: View }) {
  const [frame, setFrame] = useState(0);
  const [wantsToPlay, setPlaying] = useState(false);
  const isPlaying = wantsToPlay && frame < FRAMES;
  useEffect(() => {
    if (!isPlaying) return;
    const timer = setInterval(() => setFrame((shown) => Math.min(FRAMES, shown + 1)), FRAME_MILLISECONDS);
    return () => clearInterval(timer);
  }, [isPlaying]);
  const sources = useMemo(
    (): Source[] => [
      ...(measured ? [{ label: 'Measured', colour: 'var(--series-2)', recording: measured }] : []),
      { label: 'Model', colour: 'var(--series-1)', recording: model },
    ],
    [model, measured],
  );
  const show = (chosen: number) => {
    setPlaying(false);
    setFrame(chosen);
  };
  const toggle = () => {
    if (frame === FRAMES) setFrame(0);
    setPlaying(!isPlaying);
  };
  return (
    <div className="split">
      <PhaseCircle sources={sources} frame={frame} />
      <div className="fill">
        <PanelBar>
          <IconButton icon={isPlaying ? Pause : Play} label={isPlaying ? 'Pause' : 'Play'} onClick={toggle} />
          <Slider
            label="Time"
            value={frame}
            least={0}
            most={FRAMES}
            step={1}
            text={formatSeconds(model.series.seconds[frame])}
            onChange={show}
          />
          <span className="muted">
            {formatCount(model.ranks, 'rank')}, a period of {formatSeconds(model.period)}
            {model.restingGap > 0 && `; partners settle ${model.restingGap.toFixed(2)} rad apart`}
          </span>
        </PanelBar>
        <div className="split">
          <ViewChart view={view} sources={sources} frame={frame} onPick={show} />
        </div>
      </div>
    </div>
  );
}
