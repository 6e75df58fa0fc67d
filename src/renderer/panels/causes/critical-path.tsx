import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import type { CriticalPathProfile } from '../../../shared/query/causes/critical-path-profile';
import type { PieceChoice } from '../../../shared/query/causes/critical-piece';
import { secondsColumn } from '../../../shared/report/table';
import { criticalPathTable } from '../../../shared/sections/critical-path';
import { formatCount, formatSeconds } from '../../../shared/text/format';
import { attempt, notify } from '../../store/app-store';
import { Checkbox, IconButton, Segmented } from '../../ui/controls';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered } from '../../ui/empty';
import { usePalette } from '../../ui/use-palette';
import { usePanelState } from '../../ui/use-panel-state';
import { useQuery } from '../../ui/use-query';
import { useSpan } from '../../ui/use-span';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { Caveat, IgnoredFilter } from './caveat';
import { withFunctionColours } from './columns';
import { showPiece, stepAlongPath } from './trails';

const views = [
  ['functions', 'Functions'],
  ['ranks', 'Ranks'],
] as const;

type View = (typeof views)[number][0];

const rankColumns: Column<CriticalPathProfile['ranks'][number]>[] = [
  { title: 'Rank', value: (row) => row.rank, unit: 'index' },
  { ...secondsColumn('On the path', 'seconds', 'Its time on the critical path, start-up included'), bar: true },
];

function Profile({
  session,
  profile,
  spanSwitch,
}: PanelProps & { profile: CriticalPathProfile; spanSwitch: ReactNode }) {
  const { definitions } = useTrace(session);
  const palette = usePalette(session);
  const [view, setView] = usePanelState<View>('view', 'functions');
  const [withStartup, setWithStartup] = usePanelState('with start-up', false);
  const { seconds, startupSeconds, ranks } = profile;
  const functions = useMemo(
    () =>
      withFunctionColours(criticalPathTable(profile.regions, withStartup), definitions, palette, (row) => row.region),
    [profile, withStartup, definitions, palette],
  );
  const show = (choice: PieceChoice) =>
    attempt(async () => (await showPiece(session, choice)) || notify('That function is not on the critical path.'));
  const step = (direction: 'earlier' | 'later') => () => attempt(() => stepAlongPath(session, direction));

  const controls = (
    <>
      <Segmented<View> label="Critical path by" value={view} options={views} onChange={setView} />
      {spanSwitch}
      <IconButton icon={ChevronLeft} label="Previous piece (Shift+C)" onClick={step('earlier')} />
      <IconButton icon={ChevronRight} label="Next piece (C)" onClick={step('later')} />
      <span className="muted">
        {formatSeconds(seconds)} through {formatCount(ranks.length, 'rank')}
      </span>
      <IgnoredFilter session={session} />
      <Caveat reason={profile.caveat} />
      {startupSeconds > 0 && view === 'functions' && (
        <Checkbox
          label={`List MPI_Init (${formatSeconds(startupSeconds)})`}
          value={withStartup}
          onChange={setWithStartup}
        />
      )}
    </>
  );
  const shared = { empty: functions.empty, sortBy: 'On the path', children: controls };
  return view === 'ranks' ? (
    <DataTable
      label="Critical path by rank"
      rows={ranks}
      columns={rankColumns}
      onRowClick={({ rank }) => show({ rank })}
      {...shared}
    />
  ) : (
    <DataTable {...functions} onRowClick={({ region }) => show({ region })} {...shared} />
  );
}

export default function CriticalPath({ session }: PanelProps) {
  const [{ range }, spanSwitch] = useSpan(session);
  const answer = useQuery(session, range ? 'criticalPathProfileIn' : 'criticalPathProfile', range ? { range } : {});
  return (
    <Answered answer={answer}>
      {(profile) => <Profile session={session} profile={profile} spanSwitch={spanSwitch} />}
    </Answered>
  );
}
