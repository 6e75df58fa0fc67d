import { titleOf } from '../../shared/text/trace-title';
import { runCommand } from '../commands/commands';
import { host, useApp } from '../store/app-store';
import { Button, Name, Section } from '../ui/controls';
import { openTab } from '../workspace/tabs';
import logo from './logo.svg';

const MOST_SHOWN = 6;

export function Welcome() {
  const recent = useApp((state) => state.recent);
  return (
    <main className="welcome scroll">
      <div>
        <img src={logo} width={44} alt="idlewave" />
        <h1>No trace is open</h1>
        <p className="muted">
          {host.desktop ? 'Drop a trace or its folder here, or choose one.' : 'Choose one of the server’s traces.'}
        </p>
        <div className="row">
          <Button primary onClick={() => runCommand('open')}>
            Open a trace…
          </Button>
          {host.desktop && <Button onClick={() => runCommand('open-folder')}>Open a folder…</Button>}
          <Button onClick={() => runCommand('open-example')}>Open the example</Button>
        </div>
        {recent.length > 0 && (
          <Section title="Recent">
            {recent.slice(0, MOST_SHOWN).map((path) => (
              <button key={path} type="button" className="recent" onClick={() => openTab([path])}>
                <Name>{titleOf(path)}</Name>
                <Name>{path}</Name>
              </button>
            ))}
          </Section>
        )}
      </div>
    </main>
  );
}
