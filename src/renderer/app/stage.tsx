import { useStore } from 'zustand';
import { runCommand } from '../commands/commands';
import { ComparisonStage } from '../panels/compare/stage';
import { activeTab, type Tab, useApp } from '../store/app-store';
import type { Session } from '../store/session';
import { Timeline } from '../timeline/timeline';
import { Button } from '../ui/controls';
import { Failure, Loading } from '../ui/empty';
import { Guard } from '../ui/guard';
import { useTheme } from '../ui/theme';
import { closeTab, nameOf, reloadTab } from '../workspace/tabs';
import { BookmarkFlags } from './bookmark-flags';
import { Notices } from './notices';
import { Welcome } from './welcome';

/** The middle of the window: the timelines of the active tab. */
export function Stage() {
  const tab = useApp(activeTab);
  const isHidden = useApp((state) => state.isStageHidden);
  return (
    <div className="stage-frame">
      {tab ? <TabStage tab={tab} /> : <Welcome />}
      {!isHidden && <Notices />}
    </div>
  );
}

function TabStage({ tab }: { tab: Tab }) {
  return (
    <main className="stage fill" tabIndex={-1}>
      {tab.sessions.length === 2 ? (
        <ComparisonStage key={tab.id} tab={tab}>
          {(session, leastGutter) => (
            <Guard>
              <TraceStage tab={tab} session={session} leastGutter={leastGutter} />
            </Guard>
          )}
        </ComparisonStage>
      ) : (
        <Guard key={tab.id}>
          <TraceStage tab={tab} session={tab.sessions[0]} />
        </Guard>
      )}
    </main>
  );
}

function TraceStage({ tab, session, leastGutter }: { tab: Tab; session: Session; leastGutter?: number }) {
  const failure = useStore(session.store, ({ status }) => (status.phase === 'failed' ? status.message : null));
  const hasRows = useStore(session.store, (state) => state.definitions !== null);
  const theme = useTheme();
  if (failure === null)
    return hasRows ? (
      <Timeline session={session} theme={theme} leastGutter={leastGutter}>
        <BookmarkFlags session={session} />
      </Timeline>
    ) : (
      <Loading>Reading {nameOf(session)}…</Loading>
    );
  const actions = (
    <>
      <Button primary onClick={() => runCommand('open')}>
        Open another…
      </Button>
      <Button onClick={() => reloadTab(tab)}>Try again</Button>
      <Button onClick={() => closeTab(tab)}>Close</Button>
    </>
  );
  return (
    <Failure title={`${nameOf(session)} cannot be opened`} action={actions}>
      {failure}
    </Failure>
  );
}
